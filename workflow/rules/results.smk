# One job fills results/<name>/, so that the folder never mixes two configs.

from dyadflow.planning.publication import PAIR_FILES, SCORE_FILES, SWEEP_FILES, VIDEO_FILES
from dyadflow.planning.references import PUBLISHED

ARTIFACTS = [*(PAIR_FILES if plan.config.people else VIDEO_FILES), "model.pkl", PUBLISHED]
READABLE = ["config.yaml", "report.html"]
READABLE += SCORE_FILES if plan.config.protocol != "none" else []
READABLE += SWEEP_FILES if plan.config.sweep else []


rule results:
    input:
        ancient(lambda _: plan.publication.inputs),
        lambda _: plan.publication.request,
    output:
        [plan.folder / name for name in ARTIFACTS],
        [report(str(plan.folder / name), category="Results") for name in READABLE],
    log:
        plan.folder / ".log",
    localrule: True
    run:
        plan.run(rule, wildcards, input, output, log, **plan.publication.contents())
        plan.publication.seal()
