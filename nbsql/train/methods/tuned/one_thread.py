"""Holds NumPy's linear algebra to one thread while any tuned model is learned.

The matrices are small, and idle BLAS threads spin on the cores that the database needs.
"""

import threading
from contextlib import ExitStack

from threadpoolctl import ThreadpoolController


class OneThread:
    """The limit is the whole process's, so the last fit to end is the one that lifts it."""

    def __init__(self) -> None:
        self.pools = ThreadpoolController()
        self.lock = threading.Lock()
        self.fits = 0
        self.limit = ExitStack()

    def __enter__(self) -> None:
        with self.lock:
            if not self.fits:
                self.limit.enter_context(self.pools.limit(limits=1, user_api="blas"))
            self.fits += 1

    def __exit__(self, *failure: object) -> None:
        with self.lock:
            self.fits -= 1
            if not self.fits:
                self.limit.close()


one_thread = OneThread()
