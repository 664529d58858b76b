# One job compares the points of a sweep, and one fills results/<name>/.

from dyadflow.io.results import ASSUMED, CONFIG, METRICS, REPORT, SCANNED
from dyadflow.pipeline.publication import SWEEP_FILES, artifacts_of
from dyadflow.pipeline.upkeep import PUBLISHED

ARTIFACTS = artifacts_of(plan.config.branch, plan.configs)
READABLE = [CONFIG, REPORT]
READABLE += [METRICS, *(x.name for x in plan.held_out)] if plan.config.protocol != "none" else []
READABLE += SWEEP_FILES if plan.config.sweep else []
READABLE += [ASSUMED] if plan.config.people else []
READABLE += [SCANNED] if plan.config.scan else []


rule sweep:
    """Tabulate the points, and score the choosing of one inside each training fold."""
    input:
        inputs.awaited("sweep"),
        ancient(lambda _: plan.publication.sweep_inputs()),
    output:
        **plan.held_out_of("sweep"),
        table=cached("sweep", ".csv"),
        points_plot=cached("sweep", ".png"),
        parameters_plot=cached("sweep", ".parameters.png"),
        metrics=cached("sweep"),
    log:
        cached("sweep", ".log"),
    localrule: True
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            points = [point.scored() for point in plan.experiment.points]
            job.run(points=points, protocol=plan.experiment.protocol)


rule results:
    """Link to or copy the cached files, all in one job, so that two configs never mix."""
    input:
        inputs.awaited("results"),
        ancient(lambda _: plan.publication.inputs),
        lambda _: plan.publication.request,
    output:
        [plan.folder / name for name in (*ARTIFACTS, PUBLISHED)],
        [report(str(plan.folder / name), category="Results") for name in READABLE],
    log:
        plan.folder / ".log",
    localrule: True
    run:
        with Job(plan, rule, wildcards, input, output, log) as job:
            job.run(**plan.publication.contents())
            plan.publication.seal()
