# A job for each fold, and one more that trains on all clips. Then one job scores all the folds.

from dyadflow.config.parameters import (
    CodeParameters,
    DescriptorParameters,
    DictionaryParameters,
    VideoParameters,
)


rule dictionary:
    """Learn each channel's whitening and dictionary from the training clips."""
    input:
        inputs.awaited("dictionary"),
        descriptors=inputs.of_training_clips("descriptors"),
    output:
        dictionary=cached("dictionary"),
    log:
        cached("dictionary", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(parameters=job.parameters(DictionaryParameters), seed=job.seed)


rule codes:
    """Code each clip's descriptors, and pool the codes into a bag of instances."""
    input:
        inputs.awaited("codes"),
        dictionary=inputs.of_same_fold("dictionary"),
        descriptors=inputs.of_training_and_test_clips("descriptors"),
        embeddings=inputs.of_training_and_test_clips("network"),
    output:
        codes=cached("codes"),
    log:
        cached("codes", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(
                describing=job.parameters(DescriptorParameters),
                learning=job.parameters(DictionaryParameters),
                parameters=job.parameters(CodeParameters),
            )


rule model:
    """Train and calibrate a classifier on the bags of the training clips."""
    input:
        inputs.awaited("model"),
        dictionary=inputs.of_same_fold("dictionary"),
        codes=inputs.of_same_fold("codes"),
    output:
        model=cached("model"),
    log:
        cached("model", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(clips=job.fold.train, parameters=job.parameters(VideoParameters))


rule metrics:
    """Label each fold's test clips with its model, and score the labels."""
    input:
        inputs.awaited("metrics"),
        codes=inputs.of_each_fold("codes"),
        models=inputs.of_each_fold("model"),
    output:
        metrics=cached("metrics"),
        predictions=cached("metrics", ".h5"),
    log:
        cached("metrics", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(folds=job.folds, protocol=plan.experiment.protocol, seed=job.seed)


rule scan:
    """Go through a new recording with the model that was trained on all clips."""
    input:
        inputs.awaited("scan"),
        model=inputs.of_final_fold("model"),
    output:
        found=cached("scan"),
    log:
        cached("scan", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(video=job.scanned)
