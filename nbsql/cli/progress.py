"""One line on stderr that says what a slow statement is doing."""

import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from nbsql.sessions.session import Session

QUIET_SECONDS = 0.5
TICK_SECONDS = 0.2
BAR = 20


class StatusLine:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.done = threading.Event()
        self.length = 0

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

    @contextmanager
    def following(self, session: Session, stage: str) -> Iterator[None]:
        self.stop()
        done = threading.Event()  # this statement's own, since the next one replaces self.done
        self.done = done
        start = time.monotonic()

        def tick() -> None:
            done.wait(QUIET_SECONDS - TICK_SECONDS)
            while not done.wait(TICK_SECONDS):
                text = f"{stage}  {time.monotonic() - start:.1f} s"
                if (share := session.progress()) is not None:
                    text += f"  [{'#' * int(share * BAR):{BAR}}] {share:.0%}"
                with self.lock:
                    if not done.is_set():
                        self.draw(text)

        thread = threading.Thread(target=tick, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self.stop()
            thread.join()


status = StatusLine()
