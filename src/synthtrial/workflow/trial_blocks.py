"""Cut a dataset's trials into blocks, each of which is one job."""

from itertools import pairwise

# Blocks never straddle these round counts, so going from one to the next keeps every block.
_ROUND = (0, 15, 30, 100, 200, 300, 500, 1000)
_LATER = 500


def trial_blocks(trials: int, pieces: int, size: int | None = None) -> list[range]:
    """Blocks of `size`, or else `pieces` blocks between each round count and the next."""
    if size:
        starts = list(range(0, trials, size))
    else:
        marks = [*_ROUND, *range(_ROUND[-1] + _LATER, trials + _LATER, _LATER)]
        cuts = {a + -(-(b - a) * i // pieces) for a, b in pairwise(marks) for i in range(pieces)}
        starts = sorted(cut for cut in cuts if cut < trials)
    return [range(start, stop) for start, stop in pairwise([*starts, trials])]


def block_name(block: range) -> str:
    return f"{block.start}-{block.stop - 1}"


def block_trials(name: str) -> range:
    first, last = map(int, name.split("-"))
    return range(first, last + 1)
