"""Run a generator on one trial's training rows."""

from dataclasses import replace

import numpy as np

from synthtrial.base.arrays import Ints
from synthtrial.base.blas import one_thread
from synthtrial.base.seeding import integer_seed
from synthtrial.base.wording import named
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.command import Command
from synthtrial.generators.copies import coarse_hashes, count_copies
from synthtrial.generators.generated import GeneratedRows, Generation
from synthtrial.generators.own import OwnGenerator
from synthtrial.generators.per_class import ClassGenerator
from synthtrial.generators.request import Request

SAME_FOR_EVERY_SEED = "ignores its seed: it gave the same rows for two different seeds."
NOT_REPEATABLE = (
    "ignores its seed: it gave different rows for the same seed, so its results cannot be repeated."
)


def generate(
    generator: ClassGenerator | OwnGenerator | Command,
    training: TrainingRows,
    counts: Ints,
    rng: np.random.Generator,
    probe: bool,
) -> Generation:
    """Fit an unfitted generator and sample it. `probe` also asks whether it follows its seed."""
    if isinstance(generator, ClassGenerator) and (
        drawn := generator.compact(training, counts, rng)
    ):
        return drawn
    if not counts.any():
        return Generation(GeneratedRows(training.values[:0], training.labels[:0]), 0, 0)
    with one_thread():
        if isinstance(generator, ClassGenerator):
            rows, notes = _built_in(generator, training, counts, rng)
        else:
            request = Request(training, counts, integer_seed(rng))
            rows, notes = generator.answer(request)
            notes += _seed_notes(generator, request, rows) if probe else []
    return Generation(
        rows, len(rows.labels), count_copies(rows.values, training.values), tuple(notes)
    )


def _built_in(
    generator: ClassGenerator, training: TrainingRows, counts: Ints, rng: np.random.Generator
) -> tuple[GeneratedRows, list[str]]:
    dataset = training.dataset
    generator.fit_coded(training.values, training.labels, len(counts), dataset.categories)
    values = generator.sample_coded(counts.tolist(), rng)
    remarks: dict[str, list[str]] = {}
    for name, size, count in zip(dataset.classes, training.class_sizes, counts, strict=True):
        if count and (remark := generator.remark(int(size))):
            remarks.setdefault(remark, []).append(name)
    notes = [
        f"{remark} for {named('class', names)}, for want of training rows."
        for remark, names in remarks.items()
    ]
    return GeneratedRows(values, np.repeat(np.arange(len(counts)), counts)), notes


def _seed_notes(
    generator: OwnGenerator | Command, request: Request, rows: GeneratedRows
) -> list[str]:
    """Fit anew each time, since a generator may use its seed in fitting, or keep a state."""
    training = request.training
    first = coarse_hashes(rows.values, training.values)

    def repeats(seed: int) -> bool:
        again = generator.answer(replace(request, seed=seed))[0]
        return np.array_equal(first, coarse_hashes(again.values, training.values))

    if not repeats(request.seed):
        return [NOT_REPEATABLE]
    # Where each class is one repeated row, even a sound generator has nothing to vary.
    asked = np.flatnonzero(request.counts).tolist()
    varied = any(np.ptp(training.of_class(label), axis=0).any() for label in asked)
    return [SAME_FOR_EVERY_SEED] if varied and repeats(request.seed ^ 1) else []
