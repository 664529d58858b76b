# From a tracker's files to the features of its pairs.

from dyadflow.config.parameters import GroundParameters, PairFeatureParameters


rule people:
    """Sort a tracker's output by frame, and place the people on the ground."""
    output:
        people=cached("people"),
    log:
        cached("people", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(source=job.people, parameters=job.parameters(GroundParameters))


rule pair_features:
    """Describe the pairs that are labelled, and those that are near."""
    input:
        people=inputs.of_all_people("people"),
    output:
        pairs=cached("pair_features"),
    log:
        cached("pair_features", ".log"),
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(**job.pairing, parameters=job.parameters(PairFeatureParameters))
