# A job for each clip: from its video to its descriptors. `key` stands for the video's content.


rule flow:
    input:
        inputs.rendered_video(),
    output:
        output=cached("flow"),
    log:
        cached("flow", ".log"),
    run:
        plan.run(rule, wildcards, input, output, log)


rule trajectories:
    input:
        inputs.rendered_video(),
        flow=inputs.of_same_clip("flow"),
    output:
        output=cached("trajectories"),
    log:
        cached("trajectories", ".log"),
    run:
        plan.run(rule, wildcards, input, output, log)


rule clusters:
    input:
        trajectories=inputs.of_same_clip("trajectories"),
    output:
        output=cached("clusters"),
    log:
        cached("clusters", ".log"),
    run:
        plan.run(rule, wildcards, input, output, log)


rule descriptors:
    input:
        inputs.rendered_video(),
        flow=inputs.of_same_clip("flow"),
        trajectories=inputs.of_same_clip("trajectories"),
        clusters=inputs.of_same_clip("clusters"),
    output:
        output=cached("descriptors"),
    log:
        cached("descriptors", ".log"),
    run:
        plan.run(rule, wildcards, input, output, log)
