"""A thread that can be stopped, and whose failure is raised again on the render thread."""

import threading
import traceback
from collections.abc import Callable


class Worker:
    def __init__(self, name: str, step: Callable[[], float]) -> None:
        """`step` does some work and says how many seconds to rest."""
        self._step = step
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._error: BaseException | None = None
        self._wake = threading.Event()
        self.stopping = False

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def check(self) -> None:
        if self._error:
            raise self._error

    def stop(self) -> None:
        self.stopping = True
        self.wake()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        try:
            while not self.stopping:
                self._wake.clear()
                self._wake.wait(self._step())
        except BaseException as error:
            # The frames may hold Panda3D's locks, which only this thread can let go.
            traceback.clear_frames(error.__traceback__)
            self._error = error
