# The chunks of recordings take the place of clips, and slices of time that of whole clips.

from dyadflow.config.parameters import (
    CodeParameters,
    DescriptorParameters,
    DictionaryParameters,
    EmbeddingParameters,
    FrameParameters,
)


rule network:
    """With a pretrained network, embed a few colour pictures of each view."""
    input:
        flow=inputs.of_same_clip("flow"),
    output:
        embeddings=cached("network"),
    log:
        cached("network", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(
                chunk=job.chunk,
                weights=job.weights,
                frames=job.parameters(FrameParameters),
                parameters=job.parameters(EmbeddingParameters),
            )


rule dictionary:
    """Learn each channel's whitening and dictionary from the training recordings."""
    input:
        descriptors=inputs.of_training_clips("descriptors"),
    output:
        dictionary=cached("dictionary"),
    log:
        cached("dictionary", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(
                blocks=job.fold.train,
                parameters=job.parameters(DictionaryParameters),
                seed=job.seed,
            )


rule codes:
    """Code the descriptors, and sum the codes in each third of a second."""
    input:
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
                blocks=job.fold.train + job.fold.test,
                describing=job.parameters(DescriptorParameters),
                learning=job.parameters(DictionaryParameters),
                parameters=job.parameters(CodeParameters),
            )
