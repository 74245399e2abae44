"""Write the report, the methods paragraph and the LaTeX table."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from synthtrial.base.files import read_json, write_text
from synthtrial.report.page.document import Contents, Reuse, report_page
from synthtrial.report.text.latex import latex_table
from synthtrial.report.text.methods import methods_latex, methods_paragraph, methods_text
from synthtrial.report.text.phrases import Row, deciding
from synthtrial.results.table_files import read_provenance, read_table
from synthtrial.workflow.job import Job
from synthtrial.workflow.paths import REPORTED
from synthtrial.workflow.table_tasks import Report


def main(job: Job[Report]) -> None:
    provenance = read_provenance(job.input["comparisons"])
    provenance["versions"] |= job.config.versions
    tables = {name: _rows(path) for name, path in job.input.items() if name in REPORTED}
    config, rows = provenance["config"], deciding(tables["comparisons"])
    descriptions = {d["config"]["dataset"]: d for d in map(read_json, job.input["descriptions"])}
    methods = methods_paragraph(provenance, descriptions, rows)
    levels = (config[key] for key in ("alpha", "margin", "correction"))
    table, paragraph = latex_table(tables["answers"], rows, *levels), methods_latex(methods)
    pdfs = (Path(path).read_bytes() for path in job.input["pdfs"])
    contents = Contents(
        provenance,
        descriptions,
        tables,
        panels=_texts(job.config.drawn, job.input.get("panels", [])),
        figures=_texts(job.config.figures, job.input["figures"]),
        pdfs=dict(zip(job.config.figures, pdfs, strict=True)),
        methods=methods,
        latex={"methods.tex": paragraph, "table.tex": table},
        most_lines=job.config.most_lines,
        incomplete=job.config.incomplete,
        reuse=_reuse(*(job.input[f"reuse_{name}"] for name in ("attempts", "rates", "figure"))),
    )
    write_text(job.output["latex"], table)
    write_text(job.output["methods"], methods_text(methods))
    write_text(job.output["methods_latex"], paragraph)
    write_text(job.output["page"], report_page(contents))


def _rows(path: str) -> Sequence[Row]:
    return read_table(path).to_dict("records")


def _texts(names: Iterable[str], paths: Iterable[str]) -> dict[str, str]:
    return {name: Path(path).read_text("utf-8") for name, path in zip(names, paths, strict=True)}


def _reuse(attempts: str, rates: str, figure: str) -> Reuse | None:
    if not all(Path(path).exists() for path in (attempts, rates, figure)):
        return None
    config, drawn = read_provenance(rates)["config"], Path(figure).read_text("utf-8")
    return Reuse(config, _rows(attempts), _rows(rates), drawn)
