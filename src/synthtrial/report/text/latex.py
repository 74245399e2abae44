"""The comparisons as a booktabs table."""

import re
from collections.abc import Iterator, Sequence

from synthtrial.base.wording import level, printable
from synthtrial.config.arms import COMPARISONS
from synthtrial.report.text import numbers, phrases
from synthtrial.report.text.phrases import Row

_MOST_IN_A_FLOAT = 42  # lines that fit on a page, with the caption
_COLUMNS = "@{}lrrrcrlrr@{}"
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
_FOOTNOTED = {"inconclusive, no worse": "inconclusive", "worse, within margin": "worse"}


def latex_table(rows: Sequence[Row], alpha: float, margin: float, correction: str) -> str:
    """A float, or a longtable when it would not fit on one page."""
    body = list(_body(rows))
    caption = f"\\caption{{{_caption(rows, alpha, margin, correction)}}}\\label{{tab:synthtrial}}"
    head = [
        r"\toprule",
        r" & & & \multicolumn{4}{c}{On new data} & \multicolumn{2}{c}{On these rows} \\",
        r"\cmidrule(lr){4-7} \cmidrule(l){8-9}",
        f"Dataset & A & B & A $-$ B & {escaped(level(alpha))} interval & $q$ & Verdict"
        r" & $p$ & $q$ \\",
    ]
    compact = r"\footnotesize\setlength{\tabcolsep}{3.5pt}"
    if len(body) <= _MOST_IN_A_FLOAT:
        packages = "booktabs"
        lines = [r"\begin{table}", compact, caption, r"\smallskip"]
        # A box as wide as the text centres a table that is wider, too.
        lines += [rf"\makebox[\linewidth]{{\begin{{tabular}}{{{_COLUMNS}}}", *head, *body]
        lines += [r"\bottomrule", r"\end{tabular}}", r"\end{table}"]
    else:
        packages = "booktabs,longtable"
        lines = [rf"{{{compact}\setlength{{\LTcapwidth}}{{\linewidth}}"]
        lines += [rf"\begin{{longtable}}{{{_COLUMNS}}}", rf"{caption} \\", *head, r"\endfirsthead"]
        lines += [*head, r"\midrule", r"\endhead", *body, r"\bottomrule", r"\end{longtable}}"]
    needs = [f"% Needs \\usepackage{{{packages}}}."]
    if not all(line.isascii() for line in body):
        needs.append("% For names in other scripts, use XeLaTeX and a font that has their letters.")
    return "\n".join([*needs, *lines]) + "\n"


def escaped(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def _body(rows: Sequence[Row]) -> Iterator[str]:
    swept = phrases.swept_columns(rows)
    for name, family in phrases.families(rows).items():
        first, second = COMPARISONS[name]
        yield r"\midrule"
        yield _across(rf"\emph{{{phrases.QUESTIONS[name]}}} (A: {first}, B: {second})")
        by_setting: dict[str, list[Row]] = {}
        for row in family:
            by_setting.setdefault(phrases.setting_name(row, swept), []).append(row)
        for setting, own in by_setting.items():
            if setting:
                yield _across(escaped(setting))
            yield from (r"\quad " * bool(setting) + _line(row) for row in own)


def _across(text: str) -> str:
    return rf"\multicolumn{{9}}{{@{{}}l}}{{{text}}} \\*"


def _line(row: Row) -> str:
    verdict = phrases.verdict(row)
    sampled = "" if row["exact"] else r"$^\sim$"
    cells = [
        escaped(row["dataset"]) + r"$^\ast$" * _is_rebalanced(row),
        *(_maths(numbers.score(row[mean])) for mean in ("mean_a", "mean_b")),
        _maths(numbers.signed(row["difference"])),
        _maths(f"[{numbers.signed(row['ci_low'])}, {numbers.signed(row['ci_high'])}]"),
        _maths(numbers.p_value(row["q_population"])),
        _FOOTNOTED[verdict] + r"$^\dagger$" if verdict in _FOOTNOTED else verdict,
        _maths(numbers.p_value(row["p_exact"])) + sampled,
        _maths(numbers.p_value(row["q_exact"])),
    ]
    return " & ".join(cells) + r" \\"


def _is_rebalanced(row: Row) -> bool:
    return bool(phrases.shows_balanced(row)) and "real" in COMPARISONS[row["comparison"]]


def _maths(number: str) -> str:
    plain = re.sub(r"e-0*(\d+)", r"{\\cdot}10^{-\1}", number).replace(numbers.MINUS, "-")
    return f"${plain}$"


def _caption(rows: Sequence[Row], alpha: float, margin: float, correction: str) -> str:
    text = (
        f"Mean {phrases.metric_name(rows[0]['metric'])} of two arms over {rows[0]['trials']:,} "
        "trials. The interval, which is not adjusted, and the verdict are for new data from the "
        f"same source; equivalent means within $\\pm{margin:g}$. On these rows, $p$ is from the "
        f"exact sign-flip test. Each $q$ is adjusted ({phrases.CORRECTIONS[correction]}) within "
        f"its question and compared with $\\alpha = {alpha:g}$."
    )
    if any(phrases.verdict(row) in _FOOTNOTED for row in rows):
        text += f" $^\\dagger$A is shown to lose less than {margin:g}."
    if any(map(_is_rebalanced, rows)):
        text += r" $^\ast$Generating also rebalanced the classes, which alone can move accuracy."
    if not all(row["exact"] for row in rows):
        text += r" $^\sim$Sampled, and not exact."
    return text
