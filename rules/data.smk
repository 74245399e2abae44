# In: each dataset's source. Out: the checked dataset, and its splits for each block of trials.
# A dataset is loaded while the study is planned, because its classes decide its jobs. The rule
# `load` runs only to report a dataset that cannot be read, or when it is forced.


rule load:
    input:
        unpack(session.inputs("load", workflow.source_path("../scripts/load.py"))),
    output:
        **paths.LOAD,
    log:
        paths.log("load", "dataset"),
    priority: 30
    localrule: True
    run:
        session.run(output, log)


rule partition:
    input:
        unpack(session.inputs("partition", workflow.source_path("../scripts/partition.py"))),
    output:
        **paths.PARTITION,
    log:
        paths.log("partition", "dataset", "block"),
    priority: 30
    localrule: True
    run:
        session.run(output, log)
