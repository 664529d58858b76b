# Coded recordings, in views on whatever moves.

from dyadflow.config.parameters import FlowParameters, VideoParameters


rule flow:
    """Decode a chunk, choose the views on what moves in it, and compute the flow in each."""
    output:
        flow=cached("flow"),
    log:
        cached("flow", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(chunk=job.chunk, parameters=job.parameters(FlowParameters))


rule model:
    """Train a regression for each label on the windows, and choose its rule for events."""
    input:
        dictionary=inputs.of_same_fold("dictionary"),
        codes=inputs.of_same_fold("codes"),
    output:
        model=cached("model"),
    log:
        cached("model", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(blocks=job.fold.train, parameters=job.parameters(VideoParameters))


rule metrics:
    """Scan each fold's test recordings with its model, and say how well the events agree."""
    input:
        codes=inputs.of_each_fold("codes"),
        models=inputs.of_each_fold("model"),
    output:
        metrics=cached("metrics"),
        found=cached("metrics", ".found.json"),
    log:
        cached("metrics", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(folds=job.folds, protocol=plan.experiment.protocol, seed=job.seed)


rule scan:
    """Find the events in a new recording, from the descriptors of its chunks."""
    input:
        model=inputs.of_final_fold("model"),
        descriptors=inputs.of_scanned_chunks("descriptors"),
        embeddings=inputs.of_scanned_chunks("network"),
    output:
        found=cached("scan"),
    log:
        cached("scan", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(video=job.scanned)
