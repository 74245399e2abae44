"""Write the report, the methods paragraph and the LaTeX table."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from synthtrial.base.files import read_json, write_text
from synthtrial.report.page.document import Contents, Reuse, report_page
from synthtrial.report.text.latex import latex_table
from synthtrial.report.text.methods import methods_paragraph, methods_text
from synthtrial.report.text.phrases import Row
from synthtrial.results.table_files import read_provenance, read_table
from synthtrial.workflow.job import Job


def main(job: Job) -> None:
    provenance = read_provenance(job.input["comparisons"])
    provenance["versions"] |= job.config["versions"]
    config, rows = provenance["config"], _rows(job.input["comparisons"])
    descriptions = {d["config"]["dataset"]: d for d in map(read_json, job.input["descriptions"])}
    contents = Contents(
        provenance,
        descriptions,
        rows,
        across=_rows(job.input["across"]),
        notes=_rows(job.input["notes"]),
        panels=_texts(job.config["drawn"], job.input.get("panels", [])),
        setting=job.config["setting"],
        figures=_texts(job.config["figures"], job.input["figures"]),
        methods=methods_paragraph(provenance, descriptions, rows),
        latex=latex_table(rows, config["alpha"], config["margin"], config["correction"]),
        most_lines=job.config["most_lines"],
        incomplete=job.config["incomplete"],
        reuse=_reuse(job.config["reuse"]),
    )
    write_text(job.output["latex"], contents.latex)
    write_text(job.output["methods"], methods_text(contents.methods))
    write_text(job.output["page"], report_page(contents))


def _rows(path: str) -> Sequence[Row]:
    return read_table(path).to_dict("records")


def _texts(names: Iterable[str], paths: Iterable[str]) -> dict[str, str]:
    return {name: Path(path).read_text("utf-8") for name, path in zip(names, paths, strict=True)}


def _reuse(paths: dict[str, str] | None) -> Reuse | None:
    # The same run may be redoing the experiment, whose files are then gone for a while.
    if paths is None or not all(Path(path).exists() for path in paths.values()):
        return None
    config, figure = read_provenance(paths["rates"])["config"], Path(paths["figure"])
    return Reuse(config, _rows(paths["attempts"]), _rows(paths["rates"]), figure.read_text("utf-8"))
