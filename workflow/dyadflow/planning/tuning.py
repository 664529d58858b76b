"""Snakemake settings that no profile can give. They change the speed, never a result."""

from typing import Any

USUAL_RATE_LIMIT = (100, 1)  # jobs, and seconds
SPARE_CANDIDATES = 4


def tune(workflow: Any) -> None:
    """Call it once Snakemake has its settings, and before it makes its scheduler."""
    if workflow.execution_settings is None:  # it only lists or draws the jobs
        return
    if not workflow.is_main_process:
        # Or each job of a cluster's submission would start Snakemake, plan, and warm up anew.
        workflow.execution_settings.use_threads = True
    elif workflow.local_exec:
        # Each round of scheduling looks at every file of every job that is ready, and the rate
        # limiter's timers add ever more rounds. With thousands of jobs that takes a whole core.
        settings = workflow.scheduling_settings
        settings.subsample = settings.subsample or workflow.cores + SPARE_CANDIDATES
        limit = settings.max_jobs_per_timespan
        if limit and (limit.max_jobs, limit.timespan) == USUAL_RATE_LIMIT:
            settings.max_jobs_per_timespan = None
