"""What makes Snakemake quick and that no profile can set. It never changes a result."""

from collections.abc import Callable
from inspect import signature
from typing import Any, TypeVar

from dyadflow.process import collect_seldom

USUAL_RATE_LIMIT = (100, 1)  # jobs, and seconds
SPARE_CANDIDATES = 4

Function = TypeVar("Function", bound=Callable[..., Any])


def signed(function: Function) -> Function:
    """Work out the signature once. Snakemake asks for it twice for every job."""
    function.__signature__ = signature(function)  # type: ignore[attr-defined]
    return function


def tune(workflow: Any) -> None:
    """Call it once Snakemake has its settings, and before it makes its scheduler."""
    collect_seldom()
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
