# Recognise interactions between people in video. config/README.md lists the settings, and
# workflow/dyadflow/pipeline/stages.py is the table of the stages that these rules run.

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27.0")

# The code that runs is this checkout's, whatever else is installed.
sys.path.insert(0, str(Path(workflow.basedir, "workflow")))

from dyadflow.pipeline.plan import Plan
from dyadflow.pipeline.progress import CompactProgress
from dyadflow.pipeline.wiring import Inputs, Job

progress = CompactProgress(logger)


configfile: Path(workflow.basedir, "config", "config.yaml")


plan = Plan(config, workflow, checkpoints, progress)
inputs, cached = Inputs(plan), plan.cached


wildcard_constraints:
    version="[0-9a-f]+",
    key="[0-9a-f]+",


RULES = {
    "videos": ["data", "extraction", "learning"],
    "recordings": ["extraction", "chunks", "recordings"],
    "people": ["tracks", "pairs"],
    "tracked recordings": ["tracks", "extraction", "chunks", "tracked"],
}

for name in RULES[plan.config.branch]:

    include: f"workflow/rules/{name}.smk"


include: "workflow/rules/results.smk"


plan.engine.take_over_scheduling(plan.stages, plan.note)


onstart:
    plan.start()


rule all:
    default_target: True
    input:
        rules.results.output,
        # Published results link into the cache, so whatever was deleted there is made again.
        lambda _: plan.publication.inputs if plan.publication.is_published() else [],
