# In: the stored predictions. Out: each dataset's scores, differences and tests, and then the
# study's tables, adjusted within each family. These rules train nothing.


rule differences:
    input:
        unpack(session.inputs("differences", workflow.source_path("../scripts/differences.py"))),
    output:
        **paths.DIFFERENCES,
    log:
        paths.log("differences", "dataset"),
    priority: 30
    localrule: True
    run:
        session.run(output, log)


rule test:
    input:
        unpack(session.inputs("test", workflow.source_path("../scripts/test.py"))),
    output:
        **paths.TEST,
    log:
        paths.log("test", "dataset"),
    priority: 30
    localrule: True
    run:
        session.run(output, log)


rule adjust:
    input:
        unpack(session.inputs("adjust", workflow.source_path("../scripts/adjust.py"))),
    output:
        **paths.ADJUST,
    log:
        paths.log("adjust"),
    priority: 30
    localrule: True
    run:
        session.run(output, log)
