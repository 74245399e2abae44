"""One dataset's own figures. They are small and many, so a template writes their SVG directly."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from synthtrial.base.arrays import Floats
from synthtrial.config.arms import COMPARISONS, SETTING, Source
from synthtrial.config.catalog.metrics import METRICS
from synthtrial.report.figures.palette import ARMS, CLASS_COLOURS, RULE
from synthtrial.report.figures.scales import Scale
from synthtrial.report.page.frame import Frame
from synthtrial.report.page.likeness import side_by_side
from synthtrial.report.page.templating import render
from synthtrial.report.text import phrases
from synthtrial.report.text.phrases import Row

MOST_TRIALS = 100
MOST_CLASSES = 20
MOST_GENERATORS = 7
# Path commands that draw a dot, a plus and a cross around the current point.
_SHAPES = (
    "m-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
    "m-2.2 0h4.4m-2.2-2.2v4.4",
    "m-1.7-1.7l3.4 3.4m0-3.4l-3.4 3.4",
)


def dataset_panels(
    tables: Mapping[str, pd.DataFrame], of_source: Callable[[str, Source], pd.DataFrame]
) -> str:
    """The leading setting's figures, and each generator's rows beside the real ones.

    `tables` holds "trials", "tests", "nulls", "recalls", "ranking" and "fidelity". `of_source`
    gives a source's "shares" or "projection".
    """
    ranking = _leading_first(tables["ranking"].to_dict("records"), tables["tests"])
    if not ranking:
        return ""
    setting = {key: ranking[0][key] for key in SETTING}
    own = {
        name: _of_setting(tables[name], setting) for name in ("trials", "tests", "nulls", "recalls")
    }
    families = phrases.families(phrases.deciding(_records(own["tests"])))
    tests = [rows[0] for rows in families.values()]
    # Each generator in its best setting.
    sources = {row["generator"]: tuple(row[key] for key in SETTING[:3]) for row in ranking[::-1]}
    leading = list(dict.fromkeys(row["generator"] for row in ranking))
    shown: list[Any] = [sources[name] for name in leading[:MOST_GENERATORS]]
    fidelity = {tuple(r[k] for k in SETTING[:3]): r for r in tables["fidelity"].to_dict("records")}
    return render(
        "panels.html",
        setting=setting,
        is_sweep=len({tuple(row[key] for key in SETTING) for row in ranking}) > 1,
        metric=phrases.metric_name(tests[0]["metric"]),
        paired=_paired(own["trials"], tests),
        nulls=[_null(own["nulls"], test) for test in tests],
        recalls=_recalls(_records(own["recalls"])),
        clouds=_clouds({source[0]: of_source("projection", source) for source in shown}),
        likeness=[(fidelity[own], side_by_side(of_source("shares", own))) for own in shown],
        unshown=leading[MOST_GENERATORS:],
        ARMS=ARMS,
    )


def _leading_first(ranking: Sequence[Row], tests: pd.DataFrame) -> list[Row]:
    """The settings with the most real rows, by their mixed arm's score where there is one."""
    most = tests["real_fraction"].max()
    return sorted(
        (row for row in ranking if row["real_fraction"] == most),
        key=lambda row: (
            row["arm"] != "mixed",
            -round(METRICS[row["metric"]].sign * row["mean"], 12),
        ),
    )


def _of_setting(table: pd.DataFrame, setting: Row) -> dict[str, np.ndarray]:
    columns = {str(name): column.to_numpy() for name, column in table.items()}
    chosen = np.logical_and.reduce([columns[name] == setting[name] for name in SETTING])
    return {name: column[chosen] for name, column in columns.items()}


def _records(columns: Mapping[str, np.ndarray]) -> list[Row]:
    lines = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, line, strict=True)) for line in lines]


def _paired(trials: Mapping[str, np.ndarray], tests: Iterable[Row]) -> dict[str, Any]:
    means: dict[str, float] = {}
    for test in tests:
        first, second = COMPARISONS[test["comparison"]]
        means |= {first: test["mean_a"], second: test["mean_b"]}
    arms = [arm for arm in ("real", "control", "mixed", "generated") if arm in means]
    scores = np.array([trials["score"][trials["arm"] == arm] for arm in arms]).T
    shown = scores[:MOST_TRIALS]
    heights = Scale.around([*shown.ravel(), *means.values()])
    frame = Frame(Scale(-0.3, len(arms) - 0.4), heights, left=36, right=238)
    xs = frame.x(np.arange(len(arms)))
    return {
        "frame": frame,
        "means": {arm: means[arm] for arm in arms},
        "lines": ["M" + "L".join(map("{} {}".format, xs, ys)) for ys in frame.y(shown)],
        "trials": len(scores),
    }


def _null(nulls: Mapping[str, np.ndarray], test: Row) -> dict[str, Any]:
    own = nulls["comparison"] == test["comparison"]
    values, chances, observed = nulls["value"][own], nulls["probability"][own], test["difference"]
    reach = max(np.abs(values).max(), abs(observed))
    frame = Frame(Scale.around([-reach, reach]), Scale(0, 1.08 * chances.max()), left=26, right=214)
    spacing = np.diff(frame.horizontal.place(values, frame.left, frame.right)).min(initial=20)
    extreme = np.abs(values) >= abs(observed) - 1e-12

    def bars(chosen: np.ndarray) -> str:
        tops = zip(frame.x(values[chosen]), frame.y(chances[chosen]), strict=True)
        return "".join(f"M{x} {frame.bottom}V{y}" for x, y in tops)

    return {
        "frame": frame,
        "test": test,
        "width": round(0.85 * spacing, 2),
        "body": bars(~extreme),
        "tails": bars(extreme),
    }


def _recalls(rows: Sequence[Row]) -> dict[str, Any]:
    by_class = phrases.grouped(rows, "class")
    # A class that was never held out has no recall, and comes last.
    lowest = {
        name: min(row["recall"] for row in own) if own[0]["n_holdout"] else 2
        for name, own in by_class.items()
    }
    shown = set(sorted(lowest, key=lowest.__getitem__)[:MOST_CLASSES])
    return {"shown": [own for name, own in by_class.items() if name in shown], "of": len(by_class)}


def _clouds(projections: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    """The real rows, and then each generator's, on the same axes."""
    views = {
        name: {str(key): column.to_numpy() for key, column in table.items()}
        for name, table in projections.items()
    }
    first = next(iter(views.values()))
    scales = [Scale.around(np.concatenate([view[a] for view in views.values()]), 2) for a in "xy"]
    frame = Frame(scales[0], scales[1], left=18, right=239, top=1, bottom=190)
    # Seven colours and three shapes, cycled together, give every pair once.
    styles = zip(CLASS_COLOURS * len(_SHAPES), _SHAPES * len(CLASS_COLOURS), strict=True)
    classes = list(dict.fromkeys(first["class"]))
    key = dict(zip(classes, styles, strict=False))

    def layers(view: Mapping[str, np.ndarray], origin: str) -> list[tuple[str, str]]:
        own = view["origin"] == origin
        paths = []
        for name in reversed(classes):
            colour, shape = key.get(name, (RULE, _SHAPES[0]))
            chosen = own & (view["class"] == name)
            paths.append(
                (colour, _marks(frame.x(view["x"][chosen]), frame.y(view["y"][chosen]), shape))
            )
        return paths

    panels = {"Real rows": layers(first, "real")}
    panels |= {f"Generated by {name}": layers(view, "generated") for name, view in views.items()}
    return {
        "frame": frame,
        "panels": panels,
        "key": key,
        "others": len(classes) - len(key),
        "shares": (first["share_x"][0], first["share_y"][0]),
        "columns": int(first["columns_used"][0]),
    }


def _marks(xs: Floats, ys: Floats, shape: str) -> str:
    return "".join(f"M{x} {y}{shape}" for x, y in zip(xs.tolist(), ys.tolist(), strict=True))
