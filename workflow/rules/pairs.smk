# Tracks alone: from the features of their pairs to a model and its scores.

from dyadflow.config.parameters import PairFeatureParameters, PeopleParameters


rule model:
    """Train a classifier on a fold's pairs, and choose each label's rule for events."""
    input:
        pairs=inputs.of_all_people("pair_features"),
    output:
        model=cached("model"),
    log:
        cached("model", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(blocks=job.fold.train, parameters=job.parameters(PeopleParameters))


rule metrics:
    """Judge each fold's test pairs with its model, and say how well that agrees."""
    input:
        people=inputs.of_all_people("people"),
        pairs=inputs.of_all_people("pair_features"),
        models=inputs.of_each_fold("model"),
    output:
        **plan.held_out_of("metrics"),
        metrics=cached("metrics"),
    log:
        cached("metrics", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(folds=job.folds, protocol=plan.experiment.protocol, seed=job.seed)


rule scan:
    """Find the events in new tracks."""
    input:
        model=inputs.of_final_fold("model"),
    output:
        found=cached("scan"),
    log:
        cached("scan", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(people=job.scanned, parameters=job.parameters(PairFeatureParameters))
