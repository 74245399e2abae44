"""Random streams that depend on (root seed, dataset name, trial, stage) and on nothing else."""

import hashlib
import json

import numpy as np


def stream(seed: int, dataset: str, trial: int, stage: str) -> np.random.Generator:
    digest = hashlib.sha256(json.dumps([int(seed), dataset, int(trial), stage]).encode()).digest()
    return np.random.Generator(np.random.SFC64(int.from_bytes(digest, "little")))


def integer_seed(rng: np.random.Generator) -> int:
    """A seed for libraries that take a `random_state`. It fits R's signed 32-bit integers too."""
    return int(rng.integers(2**31 - 1))
