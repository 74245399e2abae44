"""Measure how often the answers are wrong: python -m benchmarks.answers"""

import argparse
import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.answers.cases import DEVELOPMENT, JUDGING, Case
from benchmarks.answers.studies import study
from benchmarks.calibration.present import markdown
from synthtrial.base.blas import one_thread
from synthtrial.base.files import atomic
from synthtrial.config.arms import QUESTIONS
from synthtrial.study.scoring_tables import Tables

SETTING = ["arm", "generator", "per_class"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.answers", description=__doc__)
    parser.add_argument("--datasets", type=int, default=150, help="from each population")
    parser.add_argument(
        "--reruns", type=int, default=6, help="datasets whose open answers are rerun"
    )
    parser.add_argument("--output", type=Path, default=Path("benchmarks/output/answers"))
    parser.add_argument("--development", action="store_true", help="use the development cases")
    args = parser.parse_args()
    lines, settled = [], []
    with one_thread():
        for case in DEVELOPMENT if args.development else JUDGING:
            studies = [
                kept(case, n, case.rows, case.sweeps, args.output) for n in range(args.datasets)
            ]
            for settings in studies[0]:
                found = pd.DataFrame(outcomes([own[settings] for own in studies]))
                lines.append({"case": case.name, "settings": settings, **found.mean()})
            settled += reruns(case, studies[: args.reruns], args.output)
    table = pd.DataFrame(lines).set_index(["case", "settings"])
    table.loc[("mean", ""), :] = table.mean()
    shown = table.map("{:.1%}".format).assign(**table.filter(like="regret").map("{:.4f}".format))
    print(markdown(shown))
    print(f"\nA rerun with rows_needed settled {sum(settled)} of {len(settled)} open answers.")


def kept(case: Case, number: int, rows: int, sweeps: Any, folder: Path) -> dict[int, Tables]:
    path = folder / case.name / f"{rows}-{number}.pickle"
    if not path.exists():
        with atomic(path) as partial:
            partial.write_bytes(pickle.dumps(study(case, number, rows, sweeps)))
    return pickle.loads(path.read_bytes())


def outcomes(studies: Sequence[Tables]) -> Iterator[dict[str, float]]:
    """For each dataset, what was wrong. The truth is the mean over all of them."""
    truth = pd.concat([own["ranking"] for own in studies]).groupby(SETTING)["mean"].mean()
    curve = (
        pd.concat([own["curve"] for own in studies]).groupby("share")[["n_train", "mean"]].mean()
    )
    real = curve["mean"].iloc[-1]
    for tables in studies:
        could = tables["ranking"].set_index(SETTING)["could_be_best"]
        for row in tables["answers"].itertuples():
            arm = QUESTIONS[row.question]
            gains = truth[arm] - real
            gain, regrets = gains[row.generator, row.per_class], {}
            if row.question == "add":
                best = max(gains.max(), 0)
                regrets = {
                    "says add": row.use_generated,
                    "regret": best - gain * row.use_generated,
                    "regret, always real": best,
                    "regret, highest mean": best - gain * (row.gain > 0),
                }
            yield {
                "low wrong": gain < row.low,
                "high wrong": gains.max() > row.high,
                "best ruled out": not could[(arm, *gains.idxmax())],
                "worth covered": covers(row, curve, real + gain),
                **regrets,
            }


def covers(row: Any, curve: pd.DataFrame, score: float) -> bool:
    """Whether the score lies between the true curve's values at the two bounds."""
    low, high = np.interp(
        np.log([max(row.worth_low, 1), row.worth_high]), np.log(curve["n_train"]), curve["mean"]
    )
    return (row.worth_low == 0 or low <= score) and (row.worth_high == np.inf or score <= high)


def reruns(case: Case, studies: Sequence[dict[int, Tables]], folder: Path) -> Iterator[bool]:
    """With one setting. Neighbours would take hours on so many rows, and noise has no answer."""
    for number, own in enumerate(studies if case.classifier == "svm" and not case.is_noise else ()):
        for at, row in own[1]["answers"].query("answer == 'open'").iterrows():
            larger = kept(case, number, int(row.rows_needed), case.sweeps[:1], folder)
            yield larger[1]["answers"].answer[at] in ("yes", "no")


if __name__ == "__main__":
    main()
