"""The answers and the comparisons as booktabs tables."""

import re
from collections.abc import Iterator, Sequence

from synthtrial.base.wording import level, printable
from synthtrial.config.arms import COMPARISONS, QUESTIONS, SETTING
from synthtrial.report.text import numbers, phrases
from synthtrial.report.text.phrases import Row

_MOST_IN_A_FLOAT = 40  # lines that fit on a page, with the caption
_MOST_FLOATS = 8  # that may wait for a place
_ESCAPES = str.maketrans(
    {letter: f"\\{letter}" for letter in "#$%&_{}"}
    # In braces, these can form no ligature, and no argument of the line break before them.
    | {letter: f"{{{letter}}}" for letter in "[]*-`'"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
    }
)
_FOOTNOTES = {"no_worse": r"$^\dagger$", "no_gain": r"$^\ddagger$"}


def latex_table(
    answers: Sequence[Row], rows: Sequence[Row], alpha: float, margin: float, correction: str
) -> str:
    """The answers, and then the comparisons. Starred floats suit one column or two."""
    head = [
        r" & & & \multicolumn{5}{c}{On new data} & \multicolumn{2}{c}{On these rows} \\",
        r"\cmidrule(lr){4-8} \cmidrule(l){9-10}",
        f"Dataset & A & B & A $-$ B & {escaped(level(alpha))} interval & $q$ & $q_=$ & Verdict"
        r" & $p$ & $q$ \\",
    ]
    caption = _caption(rows, alpha, margin, correction)
    floats = [
        *_answer_floats(answers, alpha, margin),
        *_floats("lrrrcrrlrr", head, list(_body(rows)), caption, "tab:synthtrial"),
    ]
    for place in range(_MOST_FLOATS, len(floats), _MOST_FLOATS):
        floats[place] = f"\\clearpage\n{floats[place]}"
    needs = [r"% Needs \usepackage{booktabs}."]
    if not all(map(str.isascii, floats)):
        needs.append("% For names in other scripts, use XeLaTeX and a font that has their letters.")
    return "\n".join([*needs, *floats]) + "\n"


def escaped(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def _floats(
    columns: str, head: list[str], body: list[tuple[list[str], str]], caption: str, label: str
) -> Iterator[str]:
    """Each line of `body` comes with its headings, which are repeated at the top of a float."""
    parts: list[list[str]] = [[]]
    before: list[str] = []
    for headings, line in body:
        if len(parts[-1]) >= _MOST_IN_A_FLOAT:
            parts, before = [*parts, []], []
        new = headings if headings[:1] != before[:1] else headings[1:] * (headings != before)
        parts[-1] += [r"\midrule"] * (not parts[-1] or headings[:1] != before[:1])
        parts[-1] += [rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}{{{text}}} \\" for text in new]
        parts[-1].append(line)
        before = headings
    for place, lines in enumerate(parts):
        title = rf"\caption{{{caption}}}\label{{{label}}}"
        yield "\n".join(
            [
                r"\begin{table*}\footnotesize\setlength{\tabcolsep}{3pt}",
                rf"\caption{{Table~\ref{{{label}}}, continued.}}" if place else title,
                # A box as wide as the text centres a table that is wider, too.
                rf"\smallskip\makebox[\linewidth]{{\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
                *(r"\toprule", *head, *lines, r"\bottomrule", r"\end{tabular}}", r"\end{table*}"),
            ]
        )


def _answer_floats(answers: Sequence[Row], alpha: float, margin: float) -> Iterator[str]:
    swept = phrases.swept_columns(answers)
    scope = [column for column in ("classifier", "real_fraction") if column in swept]
    body = []
    for question, own in phrases.grouped(answers, "question").items():
        title = rf"\emph{{{phrases.QUESTIONS[f'{QUESTIONS[question]}-real']}}}"
        for name, rows in _by_setting(own, scope).items():
            body += [([title, *name], _answer_line(row)) for row in rows]
    caption = (
        "The leading setting's gain over real rows alone, on new data. It gains at least the lower "
        f"bound, and no setting gains more than the upper one (each at {100 - 50 * alpha:g}\\%). "
        f"A difference below {margin:g} does not matter."
    )
    head = [r"Dataset & Leading setting & Gain & Bounds & $q$ & Answer \\"]
    return _floats("llrcrl", head, body, caption, "tab:synthtrial-answers") if body else iter(())


def _answer_line(row: Row) -> str:
    cells = [
        escaped(row["dataset"]),
        escaped(phrases.setting_name(row, SETTING[:2])) if row["generator"] else "",
        _maths(numbers.signed(row["gain"])),
        _maths(f"[{numbers.signed(row['low'])}, {numbers.signed(row['high'])}]"),
        _maths(numbers.p_value(row["q_value"])),
        row["answer"],
    ]
    return " & ".join(cells) + r" \\"


def _by_setting(rows: Sequence[Row], swept: Sequence[str]) -> dict[tuple[str, ...], list[Row]]:
    """By their heading, of which there is none without a sweep."""
    found: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        found.setdefault((escaped(phrases.setting_name(row, swept)),) * bool(swept), []).append(row)
    return found


def _body(rows: Sequence[Row]) -> Iterator[tuple[list[str], str]]:
    swept = phrases.swept_columns(rows)
    for name, family in phrases.families(rows).items():
        first, second = COMPARISONS[name]
        title = rf"\emph{{{phrases.QUESTIONS[name]}}} (A: {first}, B: {second})"
        for setting, own in _by_setting(family, swept).items():
            yield from (([title, *setting], r"\quad " * bool(swept) + _line(row)) for row in own)


def _line(row: Row) -> str:
    sampled = "" if row["exact"] else r"$^\sim$"
    cells = [
        escaped(row["dataset"]) + r"$^\ast$" * _is_rebalanced(row),
        *(_maths(numbers.score(row[mean])) for mean in ("mean_a", "mean_b")),
        _maths(numbers.signed(row["difference"])),
        _maths(f"[{numbers.signed(row['ci_low'])}, {numbers.signed(row['ci_high'])}]"),
        *(_maths(numbers.p_value(row[q])) for q in ("q_population", "q_equivalent")),
        row["verdict"] + "".join(_FOOTNOTES[key] for key in _one_sided(row)),
        _maths(numbers.p_value(row["p_exact"])) + sampled,
        _maths(numbers.p_value(row["q_exact"])),
    ]
    return " & ".join(cells) + r" \\"


def _one_sided(row: Row) -> list[str]:
    """The margin tests that add something to the verdict."""
    implied = {"better": ["no_worse"], "worse": ["no_gain"], "equivalent": list(_FOOTNOTES)}
    return [key for key in _FOOTNOTES if row[key] and key not in implied.get(row["verdict"], [])]


def _is_rebalanced(row: Row) -> bool:
    return bool(phrases.shows_balanced(row)) and "real" in COMPARISONS[row["comparison"]]


def _maths(number: str) -> str:
    plain = re.sub(r"e-0*(\d+)", r"{\\cdot}10^{-\1}", number).replace(numbers.MINUS, "-")
    return f"${plain}$"


def _caption(rows: Sequence[Row], alpha: float, margin: float, correction: str) -> str:
    text = (
        f"Mean {phrases.metric_names(rows)} of two arms. The interval, which is not adjusted, and "
        "the verdict are for new data from the same source: $q$ tests for a difference, and $q_=$ "
        f"for equivalence within $\\pm{margin:g}$. On these rows, $p$ is from the exact sign-flip "
        f"test. Each $q$ is adjusted ({phrases.CORRECTIONS[correction]}) within its question and "
        f"compared with $\\alpha = {alpha:g}$."
    )
    for key, verb in {"no_worse": "lose", "no_gain": "gain"}.items():
        if any(key in _one_sided(row) for row in rows):
            text += f" {_FOOTNOTES[key]}A is shown to {verb} less than {margin:g}."
    if any(map(_is_rebalanced, rows)):
        text += r" $^\ast$Generating also rebalanced the classes, which alone can move accuracy."
    if not all(row["exact"] for row in rows):
        text += r" $^\sim$Sampled, and not exact."
    return text
