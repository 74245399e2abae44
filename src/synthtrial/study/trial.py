"""One trial of one dataset. The workflow's rules and `compare` both run these steps.

trial = Trial(dataset, partition(dataset, seed, 0, 0.2), seed)
generated = trial.generate(GeneratorConfig(name="gaussian"), "1000").rows
arms = trial.train(ClassifierConfig(name="svm"), ["mixed", "generated", "real"], generated)
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from synthtrial.base.seeding import integer_seed, stream
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.splits import Split
from synthtrial.datasets.training_rows import TrainingRows, counts_to_generate
from synthtrial.generators.drawing import generate
from synthtrial.generators.generated import Generated, Generation
from synthtrial.generators.making import make_generator
from synthtrial.inference.predictions import Predictions


class Trial:
    def __init__(self, dataset: Dataset, split: Split, seed: int, real_fraction: float = 1) -> None:
        self.split = split
        self.training = TrainingRows(dataset, split.training_rows(dataset.labels, real_fraction))
        self._stream = partial(stream, seed, dataset.name, split.trial)

    def generate(self, generator: Any, per_class: str) -> Generation:
        """Fit a new generator, from a config entry or an object, and sample it."""
        counts = counts_to_generate(self.training.class_sizes, per_class)
        rng, probe = self._stream("generate"), self.split.trial == 0
        return generate(make_generator(generator), self.training, counts, rng, probe)

    def train(
        self, classifier: Any, arms: Sequence[str], generated: Generated | None
    ) -> dict[str, Predictions]:
        """Fit a new classifier, from a config entry or an object, to each arm."""
        # Importing the compiled solvers takes longer than generating for a small dataset.
        from synthtrial.classifiers.choosing import make_classifier
        from synthtrial.classifiers.training import train_arms

        new_classifier = partial(make_classifier, classifier, integer_seed(self._stream("train")))
        rows, n_train = self.split.holdout, len(self.training.labels)
        results = train_arms(
            new_classifier, arms, self.training, generated, self.training.encoded(rows)
        )
        return {
            arm: Predictions(self.split.trial, n_train, rows, predicted, scores.astype(np.float32))
            for arm, (predicted, scores) in zip(arms, results, strict=True)
        }
