# A job for each point of a sweep, or for the config alone; and one that compares the points.

SWEEP = CACHE / "sweep" / "{key}"


rule metrics:
    input:
        codes=inputs.of_each_fold("codes"),
        models=inputs.of_each_fold("model"),
    output:
        metrics=cached("metrics"),
        predictions=cached("metrics", ".csv"),
    log:
        cached("metrics", ".log"),
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(3),
    run:
        folds, protocol = inputs.folds(wildcards), plan.experiment.protocol
        plan.run(rule, wildcards, input, output, log, folds=folds, protocol=protocol)


rule sweep:
    input:
        ancient(lambda _: plan.publication.sweep_inputs()),
    output:
        table=SWEEP / "sweep.csv",
        points_plot=SWEEP / "sweep.png",
        parameters_plot=SWEEP / "sweep_parameters.png",
        metrics=SWEEP / "metrics.json",
        predictions=SWEEP / "predictions.csv",
    log:
        SWEEP / "sweep.log",
    localrule: True
    run:
        contenders = [point.as_contender() for point in plan.experiment.points]
        protocol = plan.experiment.protocol
        plan.run(rule, wildcards, input, output, log, contenders=contenders, protocol=protocol)
