"""The tables and the figure of docs/calibration.md."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from scipy.stats import binom

_SHOWN_TRIALS = (15, 100)
_COLOURS = {"independent trials": "#d55e00", "corrected t": "#999999", "default": "#0072b2"}


def tables(found: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    default = found[found.method == "default"]
    yield "Methods", _overview(found, "method")
    yield "Metrics", _overview(default, "metric")
    yield "Cells", _overview(default, "cell")
    keys = ["cell", "metric", "comparison", "trials"]
    misses, power = (
        found.pivot(index=keys, columns="method", values=v) for v in ("misses", "power")
    )
    covered = power[misses["corrected t"] <= 8][["default", "corrected t"]]
    yield (
        "Power where the corrected t covers",
        covered.groupby("trials").mean().map("{:.1f}%".format),
    )


def markdown(table: pd.DataFrame) -> str:
    flat = table.reset_index()
    lines = [flat.columns, ["---"] * flat.shape[1], *flat.itertuples(index=False)]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def draw(coverage: pd.DataFrame, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    judged = coverage[coverage.metric == "accuracy"]
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    panels = figure.subplots(1, len(_SHOWN_TRIALS), sharex=True, sharey=True)
    for panel, trials in zip(panels, _SHOWN_TRIALS, strict=True):
        for (method, colour), marker in zip(_COLOURS.items(), "x^o", strict=True):
            rows = judged[(judged.trials == trials) & (judged.method == method)]
            panel.plot(rows.width, rows.misses, marker, color=colour, ms=4, alpha=0.8, label=method)
        panel.axhline(5, color="black", lw=0.6)
        panel.axhline(8, color="black", lw=0.6, ls=":")
        panel.axvline(1, color="black", lw=0.6)
        panel.set(title=f"{trials} trials", xlabel="Median width / limit", xscale="log")
        panel.set_yscale("symlog", linthresh=10, linscale=1.5)
        panel.set_yticks(ticks := [0, 5, 8, 20, 50], map(str, ticks))
        panel.set_xticks(ticks := [0.25, 0.5, 1, 2, 4], map(str, ticks))
        panel.minorticks_off()
    panels[0].set(ylabel="Misses of the 95% interval (%)", ylim=(-0.5, 100))
    panels[1].legend(frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "calibration"}):
        figure.savefig(path, metadata={"Date": None})


def _overview(rows: pd.DataFrame, key: str) -> pd.DataFrame:
    """Misses are beyond simulation error if a true 8% gives as many under 1 time in 40."""
    beyond = rows.misses > 100 * binom.ppf(0.975, rows.datasets, 0.08) / rows.datasets
    groups = rows.assign(over=rows.misses > 8, beyond=beyond).groupby(key, sort=False)
    table = {
        "mean misses": groups.misses.mean().map("{:.1f}%".format),
        "worst": groups.misses.max().map("{:.1f}%".format),
        "over 8%": groups.over.agg(lambda over: f"{over.sum()} of {len(over)}"),
        "beyond error": groups.beyond.sum(),
    }
    for trials, own in rows.groupby("trials"):
        table[f"width at {trials}"] = (
            own.groupby(key, sort=False).width.median().map("{:.2f}".format)
        )
    return pd.DataFrame(table, index=groups.size().index).fillna("")
