# In: the config alone. Out: the reuse experiment's table, its false-alarm rates over all repeats,
# and their figure.


rule reuse_runs:
    input:
        unpack(session.inputs("reuse_runs", workflow.source_path("../scripts/reuse_runs.py"))),
    output:
        **paths.REUSE_RUNS,
    log:
        paths.log("reuse_runs", "block"),
    resources:
        **session.resources,
    run:
        session.run(output, log)


rule reuse_tables:
    input:
        unpack(session.inputs("reuse_tables", workflow.source_path("../scripts/reuse_tables.py"))),
    output:
        **paths.REUSE_TABLES,
    log:
        paths.log("reuse_tables"),
    localrule: True
    run:
        session.run(output, log)


rule reuse_figure:
    input:
        unpack(session.inputs("reuse_figure", workflow.source_path("../scripts/reuse_figure.py"))),
    output:
        **paths.REUSE_FIGURE,
    log:
        paths.log("reuse_figure"),
    localrule: True
    run:
        session.run(output, log)


rule reuse:
    input:
        rules.reuse_tables.output,
        rules.reuse_figure.output,
