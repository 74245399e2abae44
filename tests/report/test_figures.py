"""The main figures' marks and words, against the tables."""

import io
import re
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from report.reading import LABELS, ORDER, assert_numbers, number

from synthtrial.report.figures.correction import correction_figure
from synthtrial.report.figures.curves import curves_figure
from synthtrial.report.figures.forest import forest_figure
from synthtrial.report.figures.palette import ARMS, VERDICTS
from synthtrial.report.figures.scales import Scale
from synthtrial.report.text.phrases import verdict


def records(project):
    return project.table("comparisons").to_dict("records")


def marks(axes):
    return [line for line in axes.lines if line.get_linestyle() == "None"]


def assert_true_ticks(axis, value=lambda place: place):
    for place, label in zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True):
        assert number(label.get_text().lstrip("≤")) == pytest.approx(value(place))


def test_the_forest_puts_each_interval_beside_its_name(plain):
    rows = records(plain)
    figure = forest_figure(rows, 0.1, 0.06)
    heights = {label.get_text(): label.get_position()[1] for label in figure.texts}
    for axes, name in zip(figure.axes, ORDER, strict=True):
        to_data = figure.transFigure + axes.transData.inverted()
        bars = [bar for lines in axes.collections for bar in lines.get_segments()]
        drawn = {round(bar[0, 1]): list(bar[:, 0]) for bar in bars}
        points = (line for line in marks(axes) if line.get_marker() not in "34")
        dots = {y: (x, line.get_marker()) for line in points for x, y in line.get_xydata()}
        family = [row for row in rows if row["comparison"] == name]
        assert len(drawn) == len(dots) == len(family)
        for row in family:
            place = round(to_data.transform((0, heights[row["dataset"]]))[1], 6)
            assert drawn[place] == [row["ci_low"], row["ci_high"]]
            assert dots[place] == (row["difference"], VERDICTS[verdict(row)].marker)
        (band,) = axes.patches
        assert (band.get_x(), band.get_width()) == (-0.06, 0.12)
        assert_true_ticks(axes.xaxis)
    assert_numbers(" ".join(heights), [0.9, 0.06])


def test_a_wild_interval_is_cut_off_and_a_long_name_is_one_line(plain):
    rows = [row for row in records(plain) if row["comparison"] == "mixed-real"]
    tame = forest_figure(rows, 0.1, 0.06).axes[0].get_xlim()
    rows[0] |= {"ci_low": -50.0, "dataset": "a very long name " * 4}
    figure = forest_figure(rows, 0.1, 0.06)
    (axes,), heights = figure.axes, [label.get_position()[1] for label in figure.texts]
    assert np.ptp(axes.get_xlim()) < 4 * np.ptp(tame)
    assert [line.get_xdata()[0] for line in marks(axes) if line.get_marker() == "3"] == [
        axes.get_xlim()[0]
    ]
    steps = -np.diff(heights[:5])
    assert max(steps[:2]) < 0.6 * min(steps[2:])


def test_the_saved_figures_are_those_of_the_study(plain):
    rows, paper = records(plain), plain.results / "paper"
    figures = {
        "forest": forest_figure(rows, 0.1, 0.06),
        "correction": correction_figure(rows, 0.1, "fdr_bh"),
    }
    for name, figure in figures.items():
        for kind in ("pdf", "svg"):
            assert figure.render(kind) == (paper / f"{name}.{kind}").read_bytes()


@pytest.mark.parametrize(
    ("correction", "threshold"),
    [
        ("fdr_bh", lambda rank: 0.1 * rank / 6),
        ("fdr_by", lambda rank: 0.1 * rank / 6 / 2.45),
        ("holm", lambda rank: 0.1 / (7 - rank)),
        ("bonferroni", lambda rank: 0.1 / 6 + 0 * rank),
    ],
)
def test_the_correction_plot_ranks_p_against_the_textbook_line(plain, correction, threshold):
    table = plain.table("comparisons")
    figure = correction_figure(table.to_dict("records"), 0.1, correction)
    tallies = [label.get_text() for label in figure.texts if " kept," in label.get_text()]
    panels = [(test, name) for test in ("population", "exact") for name in ORDER]
    for axes, tally, (test, name) in zip(figure.axes, tallies, panels, strict=True):
        family = table[table["comparison"] == name].sort_values(f"p_{test}", kind="stable")
        p, q = family[f"p_{test}"].to_numpy(), family[f"q_{test}"].to_numpy()
        dots = sorted((*xy, line.get_marker()) for line in marks(axes) for xy in line.get_xydata())
        assert [10**y for _, y, _ in dots] == pytest.approx(
            p.clip(1e-4 if "by" in correction else 1e-3)
        )
        assert [marker == "X" for _, _, marker in dots] == list((p <= 0.1) & (q > 0.1))
        assert_numbers(tally, [sum(q <= 0.1), sum((p <= 0.1) & (q > 0.1))])
        assert 10 ** axes.lines[0].get_ydata()[0] == pytest.approx(0.1)
        ranks, levels = axes.lines[1].get_xydata()[1:-1].T
        assert 10**levels == pytest.approx(threshold(ranks))
        assert_true_ticks(axes.xaxis)
        assert_true_ticks(axes.yaxis, lambda place: 10.0**place)


def test_curves_show_each_arms_mean_and_the_interval_of_its_gap(sweep):
    figure = curves_figure(records(sweep), "per_class", 0.05, slice(None))
    keys = ["dataset", "real_fraction", "arm", "per_class"]
    means = sweep.table("trials").groupby(keys)["score"].mean()
    gaps = sweep.table("comparisons").set_index([*keys[:2], "comparison", "per_class"]).sort_index()
    panels = [(dataset, share) for dataset in ("one", "two") for share in (0.5, 1)]
    titles = [label.get_text() for label in figure.texts[:8]]
    assert titles == [word for name, share in panels for word in (name, f"{share:.0%} real")]
    for axes, panel in zip(figure.axes, panels, strict=True):
        ticks = zip(axes.get_xticks(), axes.get_xticklabels(), strict=True)
        amounts = {place: label.get_text().replace(",", "") for place, label in ticks}
        assert [amounts[place] for place in range(3)] == ["3", "1200", "balance"]
        assert len(marks(axes)) == 4
        for line, bars in zip(marks(axes), axes.collections, strict=True):
            (arm,) = (name for name, mark in ARMS.items() if mark.colour == line.get_color())
            shown = {amounts[round(x)]: y for x, y in line.get_xydata()}
            assert shown == pytest.approx(means[(*panel, arm)].to_dict())
            assert len(bars.get_segments()) == len(shown) * (arm in ("mixed", "generated"))
            for (x, low), (_, high) in bars.get_segments():
                gap = gaps.loc[(*panel, f"{arm}-real", amounts[round(x)])]
                ends = gap["mean_b"] + np.array([gap["ci_low"], gap["ci_high"]])
                assert [low, high] == pytest.approx(ends.clip(max=1))
        assert_true_ticks(axes.yaxis)


@pytest.mark.filterwarnings("ignore:Glyph")
def test_odd_names_stay_text_in_svg(sweep):
    names = [*LABELS, "$a^2$", "bell\a"]
    rows = [
        row | {"dataset": n} for n in names for row in records(sweep) if row["dataset"] == "one"
    ]
    for figure in (
        forest_figure(rows, 0.05, 0.01),
        curves_figure(rows, "real_fraction", 0.05, slice(None, None, 3)),
    ):
        svg = ElementTree.fromstring(figure.render("svg"))
        shown = {element.text.strip() for element in svg.iterfind(".//{*}text")}
        assert shown >= {*names[:-1], "bell"}


def test_a_pdf_embeds_one_truetype_font(sweep):
    for file in (sweep.results / "paper").glob("*.pdf"):
        content = file.read_bytes()
        assert len(re.findall(rb"/FontFile2 \d", content)) == 1
        assert b"/Type3" not in content
        assert b"CreationDate" not in content


def test_a_users_matplotlib_settings_change_nothing(study):
    expected = study.plot().render("svg")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "savefig.bbox": "tight"}):
        assert study.plot().render("svg") == expected
        assert matplotlib.rcParams["font.size"] == 30


def test_plot_gives_a_figure_that_saves_and_displays(study):
    figure = study.plot()
    figure.savefig(saved := io.BytesIO(), format="png")
    assert saved.getvalue()[1:4] == figure._repr_png_()[0][1:4] == b"PNG"
    assert len(figure.axes) == 4


@given(st.floats(-2, 2), st.floats(0, 4), st.integers(3, 5))
def test_ticks_lie_inside_their_scale_and_say_what_they_are(low, span, most):
    scale = Scale.around([low, low + span, float("nan")])
    ticks = scale.ticks(most)
    assert scale.low < low <= low + span < scale.high
    assert 1 <= len(ticks) <= most
    for value, label in ticks.items():
        assert scale.low - 1e-12 <= value <= scale.high + 1e-12
        assert number(label) == pytest.approx(value, abs=1e-12)
