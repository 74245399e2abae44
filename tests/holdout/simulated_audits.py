"""Audits of simulated holdouts whose truth is known."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from oracles import own_p

from synthtrial import audit
from synthtrial.base.seeding import stream
from synthtrial.inference.paired import paired_tests

ALPHA = 0.05
ROWS = 80
SHARES = {"50/50": (0.5, 0.5), "85/15": (0.85, 0.15), "60/25/10/5": (0.6, 0.25, 0.1, 0.05)}


def guesses(
    shares: np.ndarray, attempts: int, shared: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Predictions that ignore the labels, and each attempt's true accuracy.

    Each attempt has a class mix of its own, scattered about the labels'. On a share of the rows
    it uses a random number that all attempts have in common, which correlates them.
    """
    mixes = rng.dirichlet(8 * shares, size=attempts)
    own, common = rng.random((ROWS, attempts)), rng.random((ROWS, 1))
    uniform = np.where(rng.random((ROWS, attempts)) < shared, common, own)
    return (uniform[..., None] > mixes.cumsum(axis=1)[:, :-1]).sum(axis=2), mixes @ shares


def labelled_holdouts(
    name: str, mix: str, count: int
) -> Iterator[tuple[np.ndarray, np.ndarray, np.random.Generator]]:
    shares = np.array(SHARES[mix])
    for number in range(count):
        rng = stream(0, name, number, mix)
        yield rng.choice(len(shares), size=ROWS, p=shares), shares, rng


def noise(mix: str, attempts: int, shared: float, holdouts: int) -> dict[str, float]:
    """No attempt knows anything. An alarm is any attempt that is said to beat chance."""
    outcomes = []
    for labels, shares, rng in labelled_holdouts(f"noise {attempts} {shared}", mix, holdouts):
        predictions, truths = guesses(shares, attempts, shared, rng)
        result = audit(labels, predictions)
        truth = truths[result.best]
        outcomes.append(
            {
                "naive alarms": result.p_naive <= ALPHA,
                "audit alarms": bool(result.beats_chance),
                "raw bias": result.accuracy - truth,
                "corrected bias": result.corrected_accuracy - truth,
                "coverage": result.ci_low <= truth <= result.ci_high,
            }
        )
    return pd.DataFrame(outcomes).mean().to_dict()


def planted(mix: str, skill: float, shared: float, holdouts: int) -> dict[str, float]:
    """The last of 300 attempts knows the label on a share `skill` of the rows."""
    outcomes = []
    for labels, shares, rng in labelled_holdouts(f"planted {skill} {shared}", mix, holdouts):
        predictions, truths = guesses(shares, 300, shared, rng)
        predictions[:, -1] = np.where(rng.random(ROWS) < skill, labels, predictions[:, -1])
        truths[-1] = skill + (1 - skill) * truths[-1]
        result = audit(labels, predictions)
        p_values = [own_p(labels, attempt) for attempt in predictions.T]
        holm = _holm_rejects(np.array(p_values))[-1]
        outcomes.append(
            {
                "audit finds": 299 in result.beats_chance,
                "Holm finds": holm,
                "corrected bias": result.corrected_accuracy - truths[result.best],
                "coverage": result.ci_low <= truths[result.best] <= result.ci_high,
            }
        )
    return pd.DataFrame(outcomes).mean().to_dict()


def baseline(accuracy: float, attempts: int, shared: float, holdouts: int) -> dict[str, float]:
    """Every model is as accurate as the baseline. Hard rows are hard for the attempts alike."""
    outcomes = []
    for number in range(holdouts):
        rng = stream(0, f"baseline {accuracy} {attempts} {shared}", number, "paired")
        own, common = rng.random((ROWS, attempts + 1)), rng.random((ROWS, 1))
        correct = np.where(rng.random(own.shape) < shared, common, own) < accuracy
        greater, either = (
            paired_tests(correct[:, 0], correct[:, 1:], alternative=side)
            for side in ("greater", "two-sided")
        )
        outcomes.append(
            {
                "naive alarms": min(test.p_value for test in greater) <= ALPHA,
                "audit alarms": min(test.p_adjusted for test in greater) <= ALPHA,
                "two-sided alarms": min(test.p_adjusted for test in either) <= ALPHA,
                "coverage": either[0].ci_low <= 0 <= either[0].ci_high,
            }
        )
    return pd.DataFrame(outcomes).mean().to_dict()


def _holm_rejects(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values)
    passes = p_values[order] * np.arange(len(order), 0, -1) <= ALPHA
    return np.logical_and.accumulate(passes)[np.argsort(order)]
