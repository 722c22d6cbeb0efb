"""One line on stderr that says what a slow statement, or a long run of quick ones, is doing."""

import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from nbsql.query.sql import Statement
from nbsql.sessions.session import Session

QUIET_SECONDS = 0.5
TICK_SECONDS = 0.25
BAR = 20


class StatusLine:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.done = threading.Event()
        self.length = 0
        self.start_of_many: float | None = None

    def draw(self, text: str) -> None:
        with self.lock:
            if text or self.length:
                text = text[: shutil.get_terminal_size().columns - 1]
                print(f"\r{text:{self.length}}", end="" if text else "\r", file=sys.stderr)
                sys.stderr.flush()
                self.length = len(text)

    def stop(self) -> None:
        """Clear the line, and keep it clear until the next statement."""
        with self.lock:
            self.done.set()
            self.draw("")

    def end(self) -> None:
        """Of a command."""
        self.stop()
        self.start_of_many = None

    def start_of(self, statement: Statement) -> float:
        """Many short statements of one step share a clock, or none of them would ever show."""
        now = time.monotonic()
        if not statement.is_one_of_many:
            return now
        if self.start_of_many is None:
            self.start_of_many = now
        return self.start_of_many

    @contextmanager
    def following(self, session: Session, statement: Statement) -> Iterator[None]:
        start = self.start_of(statement)
        self.done.set()
        done = threading.Event()  # this statement's own, since the next one replaces self.done
        self.done = done

        def update(share: float | None) -> None:
            seconds = time.monotonic() - start
            text = f"{statement.stage}  {seconds:.1f} s"
            if share is not None:
                text += f"  [{'#' * int(share * BAR):{BAR}}] {share:.0%}"
            with self.lock:
                if not done.is_set():
                    self.draw(text if seconds >= QUIET_SECONDS else "")

        def tick() -> None:
            while not done.wait(TICK_SECONDS):
                update(session.progress())

        update(None)
        thread = threading.Thread(target=tick, daemon=True)
        thread.start()
        try:
            yield
        finally:
            if statement.is_one_of_many:
                done.set()  # the line stays for the next one, so that it does not flicker
            else:
                self.stop()
            thread.join()


status = StatusLine()
