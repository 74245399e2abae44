"""The numbers on the page are those of the tables."""

import math

import pytest
from report.reading import ORDER, assert_numbers, find, parse, text

from synthtrial.report.text.phrases import setting_name


@pytest.fixture(params=["plain", "sweep"])
def run(request):
    project = request.getfixturevalue(request.param)
    project.page = parse((project.results / "report.html").read_text("utf-8"))
    return project


def lines_of(page, section):
    """The cells of each line of a section's tables, without the line's name."""
    lines = page.iterfind(f".//section[@id='{section}']//tbody/tr")
    return [" ".join(map(text, line.iter("td"))) for line in lines]


def finite(*values):
    return [value for value in values if not math.isnan(value)]


def test_each_answer_and_its_bounds(run):
    answers = run.table("answers").sort_values(
        ["dataset", "real_fraction"], ascending=[True, False]
    )
    shown = [
        pair
        for card in find(run.page, "article", "brief")
        for pair in zip(card.iter("dt"), card.iter("dd"), strict=True)
    ]
    for (title, words), row in zip(shown, answers.itertuples(), strict=True):
        assert text(title).endswith(row.answer)
        for bound in (row.low, row.high) if row.answer != "uninformative" else ():
            assert f"{100 * abs(bound):.{1 + (abs(bound) < 0.00095)}f}" in text(words)
        # Its link leads to the line of that setting and question.
        target = run.page.find(f".//tr[@id='{words.find('.//a').get('href')[1:]}']")
        assert_numbers(text(target.find("td")), [row.score])


def test_every_verdict_follows_from_the_numbers_beside_it(run):
    table, alpha = run.table("comparisons"), run.config.get("alpha", 0.05)
    rows = [row for name in ORDER for row in table[table["comparison"] == name].itertuples()]
    for line, row in zip(lines_of(run.page, "differences"), rows, strict=True):
        expected = [row.mean_a, row.mean_b, row.difference, row.ci_low, row.ci_high]
        expected += [row.p_population, row.q_population, row.q_equivalent, row.q_no_worse]
        expected += [row.q_no_gain, row.p_exact, row.q_exact, row.p_corrected_t]
        expected += [row.balanced_a, row.balanced_b] * (row.rebalanced and row.metric == "accuracy")
        assert_numbers(line, expected)
        assert row.verdict in line
        assert (row.verdict in ("better", "worse")) == (row.q_population <= alpha)
        if row.verdict in ("equivalent", "inconclusive"):
            assert (row.verdict == "equivalent") == (row.q_equivalent <= alpha)


def test_the_ranking(sweep):
    page = parse((sweep.results / "report.html").read_text("utf-8"))
    for line, row in zip(
        lines_of(page, "ranking"), sweep.table("ranking").itertuples(), strict=True
    ):
        assert_numbers(line, [row.rank, row.mean, *finite(row.gap, row.gap_low, row.gap_high)])
        assert line.endswith("yes" if row.could_be_best else "no")


def test_the_fidelity(run):
    lines = run.page.iterfind(".//section[@id='fidelity']//tbody/tr")
    for line, row in zip(lines, run.table("fidelity").itertuples(), strict=True):
        assert_numbers(
            " ".join(map(text, line[1:3])), finite(row.distinguish_auc, row.near_copy_share)
        )
        assert text(line[3]) == row.worst_columns


def test_across_datasets(run):
    table = run.table("across")
    rows = [
        row
        for name in ORDER
        for _, own in table[table["comparison"] == name].groupby("real_fraction")
        for row in own.sort_values("mean_rank", kind="stable").itertuples()
    ]
    for line, row in zip(lines_of(run.page, "across"), rows, strict=True):
        counts = [row.median_difference, row.wins, row.ties, row.losses]
        rank = [row.mean_rank] * (len(table) > len(ORDER))
        assert_numbers(line, [*rank, *counts, row.p_wilcoxon, row.q_wilcoxon])


def test_the_learning_curves_lie_on_their_scales(run):
    curves = run.table("curve").query("real_fraction == 1").groupby("dataset")
    for figure, (name, own) in zip(
        run.page.iterfind(".//section[@id='learning']//figure"), curves, strict=False
    ):
        assert text(figure.find("h4")).startswith(name)
        ticks = [label for label in figure.iter("text") if label.get("dy")]
        (a, y_a), (b, y_b) = ((float(t.text), float(t.get("y"))) for t in (ticks[0], ticks[-1]))
        heights = (float(dot.get("cy")) for dot in find(figure, "circle", "value"))
        means = [a + (y - y_a) / (y_b - y_a) * (b - a) for y in heights]
        assert means == pytest.approx(own["mean"].tolist(), abs=0.002)


def test_a_datasets_own_figures(run):
    tables = {name: run.table(name) for name in ("trials", "recalls", "comparisons")}
    for block in find(run.page, "details", "dataset")[:2]:
        name, setting = text(block.find("summary/h3")), text(find(block, "p", "setting")[0])
        trials, recalls, tests = (
            own[
                (own["dataset"] == name) & own.apply(setting_name, axis=1).map(setting.__contains__)
            ]
            for own in tables.values()
        )
        means = trials.groupby("arm")["score"].mean()
        arms = [arm for arm in ("real", "control", "mixed", "generated") if arm in means]
        assert_numbers(" ".join(map(text, find(block, "text", "value"))), means[arms].tolist())
        for figure in find(block, "figure", "null"):
            (row,) = tests[tests["comparison"] == figure.get("data-comparison")].itertuples()
            assert_numbers(text(figure.find("h4")), [row.difference, row.p_exact])
        for line in find(block, "figure", "recall")[0].iterfind(".//tbody/tr"):
            own = recalls[recalls["class"] == line[0].text]
            assert_numbers(" ".join(map(text, line[1:])), own["recall"].tolist())
