"""Join the datasets' tables, adjust within each family, and decide."""

import pandas as pd

from synthtrial.base.files import read_json, write_json, write_text
from synthtrial.inference.across import across_datasets
from synthtrial.inference.adjust import adjust
from synthtrial.report.text.terminal import summary
from synthtrial.results.table_files import read_table, write_csv, write_table
from synthtrial.study.notes import repeated_datasets
from synthtrial.workflow.job import Job


def main(job: Job) -> None:
    alpha, margin, correction = (job.config[key] for key in ("alpha", "margin", "correction"))
    loaded = {d["config"]["dataset"]: d for d in map(read_json, job.input.pop("descriptions"))}
    provenance = job.provenance | {
        "data_hashes": {name: d["data_hashes"][name] for name, d in loaded.items()},
        "file_hashes": {name: d["config"]["file_sha256"] for name, d in loaded.items()},
    }
    tables = {name: read_table(*paths) for name, paths in job.input.items()}
    comparisons = adjust(tables.pop("tests"), alpha=alpha, correction=correction, margin=margin)
    repeats = repeated_datasets(provenance["data_hashes"])
    tables["notes"] = pd.concat([tables["notes"], repeats], ignore_index=True)
    distinct = comparisons[~comparisons["dataset"].isin(repeats["dataset"])]
    across = across_datasets(distinct, alpha=alpha)
    for name, table in (tables | {"comparisons": comparisons, "across": across}).items():
        write_table(job.output[name], table, provenance)
    write_csv(job.output["csv"], comparisons)
    write_json(job.output["provenance"], provenance)
    write_text(job.output["summary"], summary(comparisons, tables["notes"], alpha, margin, across))
