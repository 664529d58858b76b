# Recognise interactions between people in video. config/README.md lists the settings.

import sys
from pathlib import Path

# The code that runs is this checkout's, whatever else is installed.
sys.path.insert(0, str(Path(workflow.basedir, "workflow")))

from dyadflow.planning.cache import CACHE, cached
from dyadflow.planning.inputs import Inputs
from dyadflow.planning.lock import hold_for_run
from dyadflow.planning.plan import Plan
from dyadflow.planning.tuning import tune


configfile: Path(workflow.basedir, "config", "config.yaml")


plan = Plan(
    config,
    arguments=workflow.config_settings.config_args,
    is_main=workflow.is_main_process,
    await_download=lambda: checkpoints.download.get(),
    await_survey=lambda **wildcards: checkpoints.survey.get(**wildcards),
    on_planning=lambda: (hold_for_run(workflow), tune(workflow)),
)
inputs = Inputs(plan)


wildcard_constraints:
    version="[0-9a-f]+",
    key="[0-9a-f]+",


if plan.config.people:

    include: "workflow/rules/pairs.smk"

else:

    include: "workflow/rules/data.smk"
    include: "workflow/rules/damage.smk"
    include: "workflow/rules/extraction.smk"
    include: "workflow/rules/learning.smk"


include: "workflow/rules/sweep.smk"
include: "workflow/rules/results.smk"


if not workflow.is_main_process:
    # A submission's jobs share its warm worker, so Slurm's plugin must not make a step of each.
    workflow.localrules(*(rule.name for rule in workflow.rules))


onstart:
    plan.start(logger)


rule all:
    default_target: True
    input:
        rules.results.output,
        # Published results link into the cache, so whatever was deleted there is made again.
        lambda _: plan.publication.inputs if plan.publication.is_published() else [],
