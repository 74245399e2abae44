# In: the study's tables. Out: results/report.html, and the files for a paper in results/paper/.
# A dataset's own figures need only its own files, so they are drawn while others still train.


rule panels:
    input:
        unpack(session.inputs("panels", workflow.source_path("../scripts/panels.py"))),
    output:
        **paths.PANELS,
    log:
        paths.log("panels", "dataset"),
    localrule: True
    run:
        session.run(output, log)


rule figure:
    input:
        unpack(session.inputs("figure", workflow.source_path("../scripts/figure.py"))),
    output:
        pdf=paths.FIGURE["pdf"],
        svg=report(paths.FIGURE["svg"], category="Figures"),
    log:
        paths.log("figure", "figure"),
    wildcard_constraints:
        figure=r"[a-z_]+(?:-\d+)?",
    localrule: True
    run:
        session.run(output, log)


rule report:
    input:
        unpack(session.inputs("report", workflow.source_path("../scripts/report.py"))),
    output:
        page=report(paths.REPORT["page"], category="Report"),
        latex=report(paths.REPORT["latex"], category="For the paper"),
        methods=report(paths.REPORT["methods"], category="For the paper"),
        methods_latex=report(paths.REPORT["methods_latex"], category="For the paper"),
    log:
        paths.log("report"),
    localrule: True
    run:
        session.run(output, log)
