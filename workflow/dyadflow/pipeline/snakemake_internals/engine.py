"""The Snakemake that runs the Snakefile: its settings, and which jobs it redoes or deletes."""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import getmodule, signature
from pathlib import Path
from typing import Any

from snakemake.io import IOFile, ancient
from snakemake.resources import Resources

from dyadflow.parallel import collect_seldom
from dyadflow.pipeline.faults import Fault
from dyadflow.pipeline.stages import Stage
from dyadflow.pipeline.tickets import Ticket
from dyadflow.pipeline.upkeep import References, hold_folder

INCOMPLETE = Path(".snakemake", "incomplete")  # its marks on the jobs of a killed run
USUAL_RATE_LIMIT = (100, 1)  # jobs, and seconds
SPARE_CANDIDATES = 4


class Engine:
    """Made from the Snakefile's `workflow`."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.is_main: bool = workflow.is_main_process
        """False in the process of a cluster's job."""
        self.config_arguments: Sequence[str] = workflow.config_settings.config_args or ()
        """What followed --config, as it was typed."""

    @property
    def forces_jobs(self) -> bool:
        settings = self._workflow.dag_settings
        return bool(settings.forceall or settings.forcerun or settings.forcetargets)

    def take_over_scheduling(
        self, stages: Mapping[str, Stage], note: Callable[[Fault], None]
    ) -> None:
        """Call it after the last rule. `note` is told why jobs on a cluster have failed."""
        vars(getmodule(self._workflow))["JobScheduler"] = partial(self._scheduler, stages, note)
        if not self.is_main:
            # A submission's jobs share one warm worker, so Slurm must not make a step of each.
            self._workflow.localrules(*(rule.name for rule in self._workflow.rules))

    def prepare(self, stages: Mapping[str, Stage], results: Path) -> None:
        """Call it once Snakemake has its settings, and before it looks at the cache."""
        collect_seldom()
        workflow = self._workflow
        if not self.is_main:
            return
        workflow.dag.clean = partial(self._delete_outputs, workflow.dag.clean, results)
        if workflow.dag.forcerules or workflow.dag.forcefiles:
            workflow.dag.update_needrun = partial(self._force_onwards, workflow.dag.update_needrun)
        if workflow.execution_settings is None:  # it only lists, draws or deletes
            return
        if not workflow.dryrun:
            if hold_folder():
                Ticket.withdraw_all()  # which stops what a killed run has left on the cluster
            for stale in INCOMPLETE.glob("*"):  # or --report would refuse files that are whole
                if stale.is_file():
                    stale.unlink()
        if workflow.local_exec:
            self._schedule_quickly()
        else:
            self._ask_for_resources(stages)

    def _scheduler(
        self, stages: Mapping[str, Stage], note: Callable[[Fault], None], *arguments: Any
    ) -> Any:
        # These load every executor plugin, and with Slurm's comes pandas.
        from snakemake.scheduling.job_scheduler import JobScheduler

        from dyadflow.pipeline.snakemake_internals.scheduler import ClusterScheduler

        workflow = self._workflow
        if not self.is_main:
            # Or each job of a cluster's submission would start Snakemake, plan, and warm up anew.
            workflow.execution_settings.use_threads = True
            workflow.execution_settings.keep_going = True
        elif not (workflow.local_exec or workflow.remote_execution_settings.immediate_submit):
            return ClusterScheduler(stages, note, *arguments)
        return JobScheduler(*arguments)

    def _schedule_quickly(self) -> None:
        # Each round of scheduling looks at every file of every job that is ready, and the rate
        # limiter's timers add ever more rounds. With thousands of jobs that takes a whole core.
        settings = self._workflow.scheduling_settings
        settings.subsample = settings.subsample or self._workflow.cores + SPARE_CANDIDATES
        limit = settings.max_jobs_per_timespan
        if limit and (limit.max_jobs, limit.timespan) == USUAL_RATE_LIMIT:
            settings.max_jobs_per_timespan = None

    def _ask_for_resources(self, stages: Mapping[str, Stage]) -> None:
        # As directives of the rules, resources would slow the planning of local runs.
        workflow = self._workflow
        for rule in workflow.rules:
            rule.group = None  # the scheduler bundles the jobs
            if rule.name in stages and (asked := stages[rule.name].submission):
                amounts = {"mem_mb": asked.megabytes, "runtime": asked.minutes}
                rule.resources.update(Resources.from_mapping(amounts))
                users_own = workflow.resource_settings.overwrite_resources.get(rule.name, {})
                rule.resources.update(Resources.from_mapping(users_own))
            else:
                rule.restart_times = 0  # it runs here, where no cluster kills it

    async def _force_onwards(self, update_needrun: Any, **options: Any) -> None:
        """Take `timeless` off all that follows a forced job, or Snakemake would stop there."""
        dag = self._workflow.dag
        forced = [
            job
            for job in dag.jobs
            if job.rule in dag.forcerules or not dag.forcefiles.isdisjoint(job.output)
        ]
        for job in dag.bfs(dag.depending, *forced):
            for later, files in dag.depending[job].items():
                dag.depending[job][later] = {IOFile(str(f), rule=f.rule) for f in files}
        await update_needrun(**options)

    async def _delete_outputs(
        self, clean: Any, results: Path, only_temp: bool, dryrun: bool
    ) -> None:
        """Do --delete-all-output, but spare the cached files of the other experiments."""
        if not dryrun:
            hold_folder()
        others, spared = References(but=results), 0
        for job in self._workflow.dag.jobs:
            own = [file for file in job.output if Path(file) not in others]
            spared += sum(Path(file).exists() for file in job.output if file not in own)
            job.output = own
        await clean(only_temp=only_temp, dryrun=dryrun)
        if spared and not only_temp:
            print(f"{spared} files stay, since other experiments use them.", file=sys.stderr)


def timeless(files: Callable[[Any], str | list[str]]) -> Any:
    """Mark an input function as `ancient`: a cached file's path says what it holds, not its age."""
    # Snakemake would work out the signature twice for every job.
    files.__signature__ = signature(files)  # type: ignore[attr-defined]
    return ancient(files)
