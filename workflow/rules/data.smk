# Clips: those that the workflow can provide, the jobs that decode them, and the search for copies.

import os

from dyadflow.config.parameters import EmbeddingParameters, FlowParameters, FrameParameters
from dyadflow.pipeline.sources import SKETCH, UT_DOWNLOAD


rule demo_clip:
    """Draw one clip of the synthetic demo."""
    output:
        video=cached("demo_clip"),
    log:
        cached("demo_clip", ".log"),
    wildcard_constraints:
        key=r"[a-z]+_\d+",
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run()


checkpoint download:
    """Fetch UT-Interaction, check it and unpack it."""
    output:
        folder=directory(UT_DOWNLOAD),
    log:
        UT_DOWNLOAD.with_suffix(".log"),
    localrule: True
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(mirror=os.environ.get("DYADFLOW_UT_MIRROR"))


rule check:
    """With skip_damaged, decode a clip to see whether it is damaged."""
    output:
        cause=cached("check"),
    log:
        cached("check", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(video=job.video)


checkpoint survey:
    """List the damaged clips. The folds are planned after this, from those that are left."""
    input:
        checks=inputs.checks_of_all_clips(),
    output:
        damaged=cached("survey"),
    log:
        cached("survey", ".log"),
    localrule: True
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run()


rule flow:
    """Decode a clip, and compute the optical flow from each frame to the next."""
    input:
        inputs.video_if_demo(),
    output:
        flow=cached("flow"),
        sketch=cached("copies", SKETCH),
    log:
        cached("flow", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(video=job.video, parameters=job.parameters(FlowParameters))


rule network:
    """With a pretrained network, embed a few colour pictures of the clip's view."""
    input:
        inputs.video_if_demo(),
        flow=inputs.of_same_clip("flow"),
    output:
        embeddings=cached("network"),
    log:
        cached("network", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(
                video=job.video,
                weights=job.weights,
                frames=job.parameters(FrameParameters),
                parameters=job.parameters(EmbeddingParameters),
            )


checkpoint copies:
    """List the clips that show the same footage. The folds wait for this, and keep them apart."""
    input:
        inputs.work_on_clips(),
        sketches=inputs.sketches_of_all_clips(),
    output:
        copies=cached("copies"),
    log:
        cached("copies", ".log"),
    localrule: True
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run()
