"""One trial of one dataset. The workflow's rules and `compare` both run these steps.

trial = Trial(dataset, partition(dataset, seed, 0, 0.2), seed)
generated = trial.generate(GeneratorConfig(name="gaussian"), "1000").rows
arms = trial.train(ClassifierConfig(name="svm"), ["mixed", "generated", "real"], generated)
"""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.base.seeding import integer_seed, stream
from synthtrial.config.arms import CURVE
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.splits import Split
from synthtrial.datasets.training_rows import TrainingRows, counts_to_generate
from synthtrial.generators.drawing import generate
from synthtrial.generators.generated import Generated, Generation
from synthtrial.generators.making import make_generator
from synthtrial.inference.predictions import Predictions, guessed

Arms = dict[str, Predictions]


class Trial:
    def __init__(
        self,
        dataset: Dataset,
        split: Split,
        seed: int,
        real_fraction: float = 1,
        balanced: bool = False,
    ) -> None:
        """With `balanced`, every arm weighs its classes evenly."""
        self.split, self._balanced = split, balanced
        self.training = TrainingRows(dataset, split.training_rows(dataset.labels, real_fraction))
        self._stream = partial(stream, seed, dataset.name, split.trial)
        self._with_share = lambda share: Trial(
            dataset, split, seed, share * real_fraction, balanced
        )

    def generate(self, generator: Any, per_class: str) -> Generation:
        """Fit a new generator, from a config entry or an object, and sample it."""
        if isinstance(generator, Generation):  # a finished table
            return generator
        counts = counts_to_generate(self.training.class_sizes, per_class)
        rng, probe = self._stream("generate"), self.split.trial == 0
        return generate(make_generator(generator), self.training, counts, rng, probe)

    def train(
        self,
        classifier: Any,
        arms: Sequence[str],
        generated: Generated | None,
        repeats: Ints | None = None,
    ) -> Arms:
        """Fit a new classifier, from a config entry or an object, to each arm."""
        # Importing the compiled solvers takes longer than generating for a small dataset.
        from synthtrial.classifiers.choosing import make_classifier
        from synthtrial.classifiers.training import train_arms

        new_classifier = partial(make_classifier, classifier, self._classifier_seed)
        rows, n_train = self.split.holdout, len(self.training.labels)
        results = train_arms(
            new_classifier,
            arms,
            self.training,
            generated,
            self._holdout,
            balanced=self._balanced,
            repeats=repeats,
        )
        return {
            arm: Predictions(self.split.trial, n_train, rows, predicted, scores.astype(np.float32))
            for arm, (predicted, scores) in zip(arms, results, strict=True)
        }

    def train_control(self, classifier: Any, per_class: str) -> Arms:
        """The real rows, repeated to the mixed arm's class counts."""
        from synthtrial.classifiers.weighting import repeats_to

        sizes = self.training.class_sizes
        totals = sizes + counts_to_generate(sizes, per_class)
        repeats = repeats_to(self.training.labels, totals, self._stream("control"))
        return self.train(classifier, ["control"], None, repeats)

    def train_curve(self, classifier: Any) -> Arms:
        """The real arm on nested parts of its rows."""
        arms: Arms = {}
        for arm, share in CURVE.items():
            part = self._with_share(share)
            try:
                arms |= part.train(classifier, [arm], None)
            except UserError:  # with too few rows to be fitted on, a classifier can only guess
                arms[arm] = guessed(self.split.trial, self.split.holdout, part.training.class_sizes)
        return arms

    @cached_property
    def _classifier_seed(self) -> int:
        return integer_seed(self._stream("train"))

    @cached_property
    def _holdout(self) -> Floats:
        return self.training.encoded(self.split.holdout)
