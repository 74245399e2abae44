"""How often the audit is wrong, on simulated holdouts whose truth is known.

python -m benchmarks.audit_calibration [--holdouts 400] [--only noise planted baseline]
"""

import argparse

import pandas as pd
from holdout.simulated_audits import ALPHA, ROWS, SHARES, baseline, noise, planted
from scipy.stats import binom

STUDIES = {
    "noise": (noise, {"labels": SHARES, "attempts": (1, 30, 1_000), "shared": (0.3, 0.9)}),
    "planted": (planted, {"labels": SHARES, "skill": (0.4,), "shared": (0.0, 0.9)}),
    "baseline": (baseline, {"accuracy": (0.5, 0.9), "attempts": (3, 300), "shared": (0.0, 0.9)}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--holdouts", type=int, default=400, help="simulated for each line")
    parser.add_argument("--only", nargs="+", choices=STUDIES, default=list(STUDIES))
    args = parser.parse_args()
    most = binom.ppf(0.975, args.holdouts, ALPHA) / args.holdouts
    print(f"{args.holdouts} holdouts of {ROWS} rows a line. A true 5% can show as {most:.3f}.")
    for name in args.only:
        study, grid = STUDIES[name]
        cases = pd.MultiIndex.from_product(list(grid.values()), names=list(grid))
        table = pd.DataFrame([study(*case, args.holdouts) for case in cases], index=cases)
        print(f"\n{name}\n{table.reset_index().round(3).to_string(index=False)}", flush=True)


if __name__ == "__main__":
    main()
