"""Join the datasets' tables, adjust within each family, and decide."""

from synthtrial.base.files import read_json, write_json, write_text
from synthtrial.report.text.phrases import generate_command
from synthtrial.report.text.terminal import summary
from synthtrial.results.table_files import read_table, write_csv, write_table
from synthtrial.study.analysis import adjusted_tables
from synthtrial.workflow.job import Job
from synthtrial.workflow.table_tasks import Adjust


def main(job: Job[Adjust]) -> None:
    study = job.config.study
    loaded = {d["config"]["dataset"]: d for d in map(read_json, job.input.pop("descriptions"))}
    provenance = job.provenance | {
        "config": study.model_dump(mode="json", exclude={"reuse", "block_trials"}),
        "resolved": {
            name: study.resolved(list(d["classes"].values())).model_dump(
                mode="json", include={"trials", "metric", "class_weight"}
            )
            for name, d in loaded.items()
        },
        "code_hashes": job.config.code_hashes,
        "data_hashes": {name: d["data_hashes"][name] for name, d in loaded.items()},
        "file_hashes": {name: d["config"]["file_sha256"] for name, d in loaded.items()},
        "holdout_hashes": {n: h for n, d in loaded.items() if (h := d["config"]["holdout_sha256"])},
    }
    tables = {name: read_table(*paths) for name, paths in job.input.items()}
    tables |= adjusted_tables(tables, provenance["data_hashes"], study)
    for name in tables.keys() & job.output.keys():
        write_table(job.output[name], tables[name], provenance)
    write_csv(job.output["csv"], tables["comparisons"])
    write_csv(job.output["answers_csv"], tables["answers"])
    write_json(job.output["provenance"], provenance)
    write_text(job.output["summary"], summary(tables, study, generate_command))
