"""Where results lie, as Snakemake patterns. Each stage's outputs are a mapping by name."""

RESULTS = "results"
DATASETS = f"{RESULTS}/datasets"
FOLDER = f"{DATASETS}/{{dataset}}"
PAPER = f"{RESULTS}/paper"
REUSE = f"{RESULTS}/reuse"
PREVIOUS = f"{RESULTS}/previous"
SET_ASIDE = f"{RESULTS}/set-aside"
HISTORY = f"{RESULTS}/history.csv"
STORE = f"{RESULTS}/.store"
SOURCE = ("generator", "per_class", "real_fraction")
_SOURCE = "{generator}/{per_class}/{real_fraction}"
_REAL = "{classifier}/{real_fraction}/{block}.parquet"
_CONTROL = "{per_class}/{real_fraction}/{block}.parquet"


def _tables(folder: str, *names: str) -> dict[str, str]:
    return {name: f"{folder}/{name}.parquet" for name in names}


def _drawn(stem: str) -> dict[str, str]:
    return {kind: f"{stem}.{kind}" for kind in ("pdf", "svg")}


LOAD = {"dataset": f"{FOLDER}/dataset.npz", "description": f"{FOLDER}/description.json"}
PARTITION = {"splits": f"{FOLDER}/splits/{{block}}.parquet"}
GENERATE = {
    "generated": f"{FOLDER}/generated/{_SOURCE}/{{block}}.npz",
    "generation": f"{FOLDER}/generated/{_SOURCE}/{{block}}.json",
}
TRAIN = {"predictions": f"{FOLDER}/predictions/{{classifier}}/{_SOURCE}/{{block}}.parquet"}
TRAIN_REAL = {
    "predictions": f"{FOLDER}/predictions-real/{_REAL}",
    "curve": f"{FOLDER}/predictions-curve/{_REAL}",
}
TRAIN_CONTROL = {"predictions": f"{FOLDER}/predictions-control/{{classifier}}/{_CONTROL}"}
FIDELITY = {
    "fidelity": f"{FOLDER}/fidelity/{_SOURCE}.json",
    "shares": f"{FOLDER}/fidelity/{_SOURCE}.parquet",
    "projection": f"{FOLDER}/projections/{_SOURCE}.parquet",
}
EXPORT = {"rows": f"{FOLDER}/rows/{_SOURCE}/trial-{{trial}}.parquet"}

# Tables that each dataset has, and that are joined across the study under the same name.
SCORED = ("trials", "differences", "recalls", "generation", "fidelity", "notes")
TESTED = ("ranking", "curve")
DIFFERENCES = _tables(FOLDER, *SCORED, "evidence")
TEST = _tables(FOLDER, *TESTED, "tests", "bounds", "nulls")
ADJUST = {
    **_tables(RESULTS, *SCORED, *TESTED, "comparisons", "answers", "across"),
    "answers_csv": f"{RESULTS}/answers.csv",
    "csv": f"{RESULTS}/comparisons.csv",
    "summary": f"{RESULTS}/summary.txt",
    "provenance": f"{RESULTS}/provenance.json",
}

REPORTED = ("answers", "ranking", "curve", "fidelity", "comparisons", "across", "notes")
PANELS = {"panels": f"{FOLDER}/figures.html"}
FIGURE = _drawn(f"{PAPER}/{{figure}}")
REPORT = {
    "page": f"{RESULTS}/report.html",
    "latex": f"{PAPER}/table.tex",
    "methods": f"{PAPER}/methods.txt",
    "methods_latex": f"{PAPER}/methods.tex",
}

REUSE_RUNS = {"runs": f"{REUSE}/blocks/{{block}}.parquet"}
REUSE_TABLES = {**_tables(REUSE, "attempts", "runs", "rates"), "summary": f"{REUSE}/summary.txt"}
REUSE_FIGURE = _drawn(f"{REUSE}/rates")


def log(rule: str, *wildcards: str) -> str:
    return "/".join([RESULTS, "logs", rule, *(f"{{{name}}}" for name in wildcards)]) + ".log"


def in_reuse(path: str) -> bool:
    return path.startswith(f"{REUSE}/")


def is_study_wide(path: str) -> bool:
    return not path.startswith((f"{DATASETS}/", f"{REUSE}/"))
