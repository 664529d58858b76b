# A job for each fold, and one for all clips. `key` stands for what the stage sees of the fold.
# Then one job scores all the folds.


rule dictionary:
    input:
        descriptors=inputs.of_training_clips("descriptors"),
    output:
        output=cached("dictionary"),
    log:
        cached("dictionary", ".log"),
    run:
        plan.run(rule, wildcards, input, output, log)


rule codes:
    input:
        dictionary=inputs.of_same_fold("dictionary"),
        descriptors=inputs.of_training_and_test_clips("descriptors"),
    output:
        output=cached("codes"),
    log:
        cached("codes", ".log"),
    run:
        plan.run(rule, wildcards, input, output, log)


rule model:
    input:
        dictionary=inputs.of_same_fold("dictionary"),
        codes=inputs.of_same_fold("codes"),
    output:
        output=cached("model"),
    log:
        cached("model", ".log"),
    run:
        plan.run(rule, wildcards, input, output, log, train=inputs.fold(wildcards).train)


rule metrics:
    input:
        codes=inputs.of_each_fold("codes"),
        models=inputs.of_each_fold("model"),
    output:
        metrics=cached("metrics"),
        answers=cached("metrics", ".h5"),
    log:
        cached("metrics", ".log"),
    run:
        folds, protocol = inputs.folds(wildcards), plan.experiment.protocol
        plan.run(rule, wildcards, input, output, log, folds=folds, protocol=protocol)
