from snakemake.utils import min_version

from synthtrial.config.naming import NAME_PATTERN
from synthtrial.workflow import internals, paths
from synthtrial.workflow.session import Session, default_config

min_version("9.27")

# A config given with --configfile replaces the default one. Merged, it would gain its datasets.
if not internals.has_own_config(workflow) and "datasets" not in config:

    configfile: default_config(workflow.snakefile)


session = Session(workflow, config)


wildcard_constraints:
    dataset=NAME_PATTERN,
    generator=NAME_PATTERN,
    classifier=NAME_PATTERN,
    per_class=r"\d+|[a-z]+",
    real_fraction=r"[\d.e-]+",
    block=r"\d+-\d+",
    trial=r"\d+",


include: "rules/data.smk"
include: "rules/trials.smk"
include: "rules/statistics.smk"
include: "rules/reuse.smk"
include: "rules/report.smk"


session.results_hold(rules.adjust.output.summary)


rule all:
    default_target: True
    input:
        rules.adjust.output,
        rules.report.output,


onstart:
    session.start()


onsuccess:
    session.succeed()


onerror:
    session.fail()
