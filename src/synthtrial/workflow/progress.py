"""A progress bar with the time left. In a file, it is a new line now and then."""

import sys
import time

_WIDTH = 30
_ERASE = "\r\x1b[K"


class Progress:
    def __init__(self) -> None:
        self._on_screen, self._drawn = sys.stderr.isatty(), False
        self._first: tuple[float, int] | None = None
        self._shown = 0.0

    def show(self, done: int, total: int) -> None:
        """The pace is counted from the first finished job, whose time includes the imports."""
        now = time.monotonic()
        if self._first is None:
            self._first, self._shown = (now, done), now
        spent, counted = now - self._first[0], done - self._first[1]
        pause = 0.1 if self._on_screen else max(5, spent / 10)
        if done < total and (not counted or now - self._shown < pause):
            return
        self._shown = now
        filled = _WIDTH * done // total
        line = f"[{'#' * filled:.<{_WIDTH}}] {done:,} of {total:,} jobs"
        if done < total:
            line += f", about {_duration(spent * (total - done) / counted)} left"
        self.clear()
        self._drawn = self._on_screen and done < total
        print(line, end="" if self._drawn else "\n", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._drawn:
            self._drawn = False
            print(end=_ERASE, file=sys.stderr, flush=True)


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
