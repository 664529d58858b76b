# Coded recordings with tracks, in views on each pair that comes near.

from dyadflow.config.parameters import (
    FlowParameters,
    FramingParameters,
    PeopleParameters,
    VideoParameters,
)


rule flow:
    """Decode a chunk, and compute the flow in a view on each near pair."""
    input:
        people=inputs.of_people_unless_made("people", "flow"),
    output:
        flow=cached("flow"),
    log:
        cached("flow", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(
                chunk=job.chunk,
                tracks=job.sequence_of(job.chunk.footage.path),
                parameters=job.parameters(FlowParameters),
                framing=job.parameters(FramingParameters),
            )


rule model:
    """Learn from the pairs' motion and from their features, and weigh the two for each label."""
    input:
        pairs=inputs.of_all_people("pair_features"),
        dictionary=inputs.of_same_fold("dictionary"),
        codes=inputs.of_same_fold("codes"),
    output:
        model=cached("model"),
    log:
        cached("model", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(
                blocks=job.fold.train,
                of_video=job.parameters(VideoParameters),
                of_people=job.parameters(PeopleParameters),
            )


rule metrics:
    """Scan each fold's test recordings with its model, and say how well the events agree."""
    input:
        people=inputs.of_all_people("people"),
        pairs=inputs.of_all_people("pair_features"),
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
    """Find the events in a new recording, from its tracks and the descriptors of its chunks."""
    input:
        model=inputs.of_final_fold("model"),
        people=inputs.of_all_people("people"),
        descriptors=inputs.of_scanned_chunks("descriptors"),
        embeddings=inputs.of_scanned_chunks("network"),
    output:
        found=cached("scan"),
    log:
        cached("scan", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(video=job.scanned, tracks=job.sequence_of(job.scanned))
