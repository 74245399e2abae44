import pandas as pd

from synthtrial.config.reuse_keys import ReuseConfig
from synthtrial.reuse.experiment import run

SIZES = {"pool": 20, "attempts": [5, 20], "fresh_rows": 200, "resamples": 99}


def written(project):
    return {path.name: path.stat().st_mtime_ns for path in project.results.glob("reuse/blocks/*")}


def test_the_target_prints_its_table_and_more_repeats_keep_finished_blocks(project):
    project.configure(
        datasets={"iris": {"source": "sklearn:iris"}}, seed=3, reuse=SIZES | {"repeats": 15}
    )
    assert "permutation p" in project.snakemake("reuse").stdout
    expected = run(ReuseConfig(**SIZES), seed=3).drop(columns="repeat")
    pd.testing.assert_frame_equal(project.table("reuse/attempts"), expected)
    assert (project.results / "reuse/rates.pdf").read_bytes().startswith(b"%PDF")
    assert "<svg" in (project.results / "reuse/rates.svg").read_text()
    assert not (project.results / "datasets").exists()

    before = written(project)
    project.configure(alpha=0.1, reuse=SIZES | {"repeats": 17})
    project.snakemake("results/reuse/rates.parquet")
    assert before.items() < written(project).items()
    assert project.table("reuse/rates").eval("repeats == 17 and alpha == 0.1").all()
