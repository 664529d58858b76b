# The second branch: from tracked people to the scores of their pairs.


rule people:
    output:
        output=cached("people"),
    log:
        cached("people", ".log"),
    run:
        plan.run(rule, wildcards, input, output, log)


rule pair_features:
    input:
        people=inputs.of_people(),
    output:
        output=cached("pair_features"),
    log:
        cached("pair_features", ".log"),
    run:
        plan.run(rule, wildcards, input, output, log)


rule model:
    input:
        pairs=inputs.of_pairs(),
    output:
        output=cached("model"),
    log:
        cached("model", ".log"),
    run:
        plan.run(rule, wildcards, input, output, log, train=inputs.fold(wildcards).train)


rule metrics:
    input:
        pairs=inputs.of_pairs(),
        models=inputs.of_each_fold("model"),
    output:
        metrics=cached("metrics"),
        answers=cached("metrics", ".h5"),
    log:
        cached("metrics", ".log"),
    run:
        folds, protocol = inputs.folds(wildcards), plan.experiment.protocol
        plan.run(rule, wildcards, input, output, log, folds=folds, protocol=protocol)
