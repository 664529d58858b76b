# One job compares the points of a sweep.

SWEEP = CACHE / "sweep" / "{key}"


rule sweep:
    input:
        ancient(lambda _: plan.publication.sweep_inputs()),
    output:
        table=SWEEP / "sweep.csv",
        points_plot=SWEEP / "sweep.png",
        parameters_plot=SWEEP / "sweep_parameters.png",
        metrics=SWEEP / "metrics.json",
        answers=SWEEP / "answers.h5",
    log:
        SWEEP / "sweep.log",
    localrule: True
    run:
        contenders = [point.as_contender() for point in plan.experiment.points]
        protocol = plan.experiment.protocol
        plan.run(rule, wildcards, input, output, log, contenders=contenders, protocol=protocol)
