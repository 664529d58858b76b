# A job for each fold, and one for all clips. `key` stands for what the stage sees of the fold.


rule dictionary:
    input:
        descriptors=ancient(lambda w: plan.experiment.training_descriptors(w.key)),
    output:
        output=stages["dictionary"].path(),
    log:
        stages["dictionary"].log,
    run:
        plan.run(rule, input, output, log)


rule codes:
    input:
        dictionary=ancient(lambda w: plan.experiment.of_same_fold("dictionary", w.key)),
        descriptors=ancient(lambda w: plan.experiment.all_descriptors(w.key)),
    output:
        output=stages["codes"].path(),
    log:
        stages["codes"].log,
    run:
        plan.run(rule, input, output, log)


rule model:
    input:
        dictionary=ancient(lambda w: plan.experiment.of_same_fold("dictionary", w.key)),
        codes=ancient(lambda w: plan.experiment.of_same_fold("codes", w.key)),
    output:
        output=stages["model"].path(),
    log:
        stages["model"].log,
    run:
        plan.run(rule, input, output, log, train=plan.experiment.train(wildcards.key))
