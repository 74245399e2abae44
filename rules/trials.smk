# In: a dataset and one block's splits. Out: the block's generated rows, and each arm's
# prediction and scores for every holdout row.

GENERATED = paths.GENERATE["generated"]

# Run while the study is planned, so that it can stop all training.
session.script("check_classifier", workflow.source_path("../scripts/check_classifier.py"))


rule generate:
    input:
        unpack(session.inputs("generate", workflow.source_path("../scripts/generate.py"))),
    output:
        generated=GENERATED if session.config.keep_generated else temp(GENERATED),
        generation=paths.GENERATE["generation"],
    log:
        paths.log("generate", "dataset", *paths.SOURCE, "block"),
    priority: 10
    resources:
        **session.resources,
        attempt=lambda wildcards, attempt: attempt,
    run:
        session.run(output, log, resources.attempt)


# It outranks `generate`, so that rows are trained on while they are still in the page cache.
rule train:
    input:
        unpack(session.inputs("train", workflow.source_path("../scripts/train.py"))),
    output:
        **paths.TRAIN,
    log:
        paths.log("train", "dataset", "classifier", *paths.SOURCE, "block"),
    priority: 20
    resources:
        **session.resources,
    run:
        session.run(output, log)


# The real arm and its learning curve need no generator, so all of them share these.
rule train_real:
    input:
        unpack(session.inputs("train_real", workflow.source_path("../scripts/train.py"))),
    output:
        **paths.TRAIN_REAL,
    log:
        paths.log("train_real", "dataset", "classifier", "real_fraction", "block"),
    priority: 10
    resources:
        **session.resources,
    run:
        session.run(output, log)


rule train_control:
    input:
        unpack(session.inputs("train_control", workflow.source_path("../scripts/train.py"))),
    output:
        **paths.TRAIN_CONTROL,
    log:
        paths.log("train_control", "dataset", "classifier", "per_class", "real_fraction", "block"),
    priority: 10
    resources:
        **session.resources,
    run:
        session.run(output, log)


rule fidelity:
    input:
        unpack(session.inputs("fidelity", workflow.source_path("../scripts/fidelity.py"))),
    output:
        **paths.FIDELITY,
    log:
        paths.log("fidelity", "dataset", *paths.SOURCE),
    priority: 20
    resources:
        **session.resources,
    run:
        session.run(output, log)


# One trial's generated rows in full. Made only when asked for.
rule export:
    input:
        unpack(session.inputs("export", workflow.source_path("../scripts/export.py"))),
    output:
        **paths.EXPORT,
    log:
        paths.log("export", "dataset", *paths.SOURCE, "trial"),
    resources:
        **session.resources,
    run:
        session.run(output, log)
