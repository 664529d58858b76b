# The two data sets that the workflow can provide itself.

import os

from dyadflow.planning.plan import UT_DOWNLOAD
from dyadflow.planning.sources import DEMO


rule demo_clip:
    output:
        output=DEMO / "{clip}.mp4",
    log:
        DEMO / "{clip}.log",
    run:
        plan.run(rule, wildcards, input, output, log)


checkpoint download:
    output:
        output=directory(UT_DOWNLOAD),
    log:
        UT_DOWNLOAD.with_suffix(".log"),
    localrule: True
    run:
        plan.run(rule, wildcards, input, output, log, mirror=os.environ.get("DYADFLOW_UT_MIRROR"))
