# A job for each clip: from its video to its descriptors. `key` stands for the video's content.
#
# Inputs are `ancient` throughout: a cached file's path says what it holds, so its age is no matter.


def rendered_video(wildcards):
    return plan.experiment.rendered(wildcards.key)


rule flow:
    input:
        ancient(rendered_video),
    output:
        output=stages["flow"].path(),
    log:
        stages["flow"].log,
    run:
        plan.run(rule, input, output, log, video_of=wildcards.key)


rule trajectories:
    input:
        ancient(rendered_video),
        flow=ancient(stages["flow"].path()),
    output:
        output=stages["trajectories"].path(),
    log:
        stages["trajectories"].log,
    run:
        plan.run(rule, input, output, log, video_of=wildcards.key)


rule clusters:
    input:
        trajectories=ancient(stages["trajectories"].path()),
    output:
        output=stages["clusters"].path(),
    log:
        stages["clusters"].log,
    run:
        plan.run(rule, input, output, log)


rule descriptors:
    input:
        ancient(rendered_video),
        flow=ancient(stages["flow"].path()),
        trajectories=ancient(stages["trajectories"].path()),
        clusters=ancient(stages["clusters"].path()),
    output:
        output=stages["descriptors"].path(),
    log:
        stages["descriptors"].log,
    run:
        plan.run(rule, input, output, log, video_of=wildcards.key)
