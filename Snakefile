# Recognise interactions between people in video. config/README.md lists the settings.

import sys
from pathlib import Path

# The code that runs is this checkout's, whatever else is installed.
sys.path.insert(0, str(Path(workflow.basedir, "workflow")))

from dyadflow.planning.plan import Plan


configfile: Path(workflow.basedir, "config", "config.yaml")


plan = Plan(config, workflow.config_settings.config_args, lambda: checkpoints.download.get())
stages = plan.stages
if workflow.is_main_process:
    plan.report_at_exit()


wildcard_constraints:
    key="[0-9a-f]+",


include: "workflow/rules/data.smk"
include: "workflow/rules/extraction.smk"
include: "workflow/rules/learning.smk"
include: "workflow/rules/results.smk"


onstart:
    plan.start(logger)


rule all:
    default_target: True
    input:
        rules.results.output,
        # The results link into the cache, so whatever was deleted there is made again.
        unpack(lambda _: plan.experiment.results_inputs()),
