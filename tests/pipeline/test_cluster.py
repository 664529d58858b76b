"""The cluster-generic profile, on a mock of PBS. scripts/check_slurm.sh has a real Slurm."""

import os
import re
import shutil
import signal
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from dyadflow.pipeline.stages import MOST_MINUTES
from footage import remux
from runs import caught_in_a_job, start

# A job is in queue/ for as long as it lives, and waits while there is a file called `held`.
PROGRAMS = {
    "qsub": """
        echo "$3" >> asked
        test -e closed && exit 1
        id=$(wc -l < asked)
        job='echo $$ > $1.pid; while test -e held; do sleep 0.1; done; sh "$0"; rm queue/$1'
        setsid sh -c "$job" "$4" $id > $id.out 2>&1 &
        until test -s $id.pid; do sleep 0.01; done
        mv $id.pid queue/$id
        echo $id.server
    """,
    "qstat": "ls queue; touch listed",
    "qdel": 'for id; do kill -9 "-$(cat "queue/${id%.*}")"; rm "queue/${id%.*}"; done',
    "status": 'test -e "queue/${1%.*}" && echo running || echo success',
    "unknown": 'qsub -V -l mem=1mb,walltime=60 "$1"',
}
# The real run waits a minute for a sign of life. Where qstat lists the living, less will do.
MAIN = "from dyadflow import cli; from dyadflow.pipeline import queues; "
MAIN += "queues.SILENT_SECONDS = {patience}; cli.main()"
RUN = ["run", "--configfile", "small.yaml", "--profile", "cluster-generic", "--latency-wait", "1"]
RUN += ["--seconds-between-status-checks", "1"]
OWN_COMMANDS = ["--cluster-generic-status-cmd", "status", "--cluster-generic-cancel-cmd", "qdel"]
ONLY_CLIPS = ["--until", "descriptors"]


class Cluster:
    def __init__(self, folder):
        self.folder = folder

    @contextmanager
    def running(self, *flags, ok=True, patience=2):
        main = MAIN.format(patience=patience)
        with start(self.folder, sys.executable, "-c", main, *RUN, *flags) as self.process:
            try:
                yield
                self.said = self.process.communicate(timeout=600)[0]
            finally:
                self.process.kill()
        assert (self.process.returncode == 0) == ok, self.said
        assert "Traceback" not in self.said

    def run(self, *flags, ok=True):
        with self.running(*flags, ok=ok):
            pass

    def wait_for(self, condition):
        while not condition():
            assert self.process.poll() is None, self.process.stdout.read()
            time.sleep(0.01)

    @property
    def asked(self):
        """The megabytes and minutes of each submission."""
        found = re.findall(r"mem=(\d+)mb,walltime=(\d+)", (self.folder / "asked").read_text())
        return [(int(megabytes), int(seconds) // 60) for megabytes, seconds in found]

    @property
    def queue(self):
        """The process of each job, by its id."""
        jobs = {}
        for path in (self.folder / "queue").iterdir():
            with suppress(FileNotFoundError):  # it has just ended
                jobs[int(path.name)] = int(path.read_text())
        return jobs

    @property
    def log(self):
        return "".join(path.read_text() for path in self.folder.glob(".snakemake/log/*"))

    def kill(self, job):
        os.killpg(self.queue[job], signal.SIGKILL)
        (self.folder / f"queue/{job}").unlink()

    def files(self, stage="*"):
        return set(self.folder.glob(f"results/.cache/{stage}/*/*.h5"))

    def forget_results(self):
        shutil.rmtree(self.folder / "results")


@pytest.fixture
def cluster(project, monkeypatch):
    for folder in "bin", "queue":
        (project / folder).mkdir()
    (project / "asked").touch()
    for name, script in PROGRAMS.items():
        (project / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (project / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(project / "bin"), prepend=os.pathsep)
    yield (cluster := Cluster(project))
    for job in cluster.queue:
        with suppress(KeyError, OSError):
            cluster.kill(job)


def test_a_killed_submission_is_carried_on_with_more_and_gives_the_local_results(cluster, finished):
    cluster.forget_results()
    with cluster.running():
        cluster.wait_for(lambda: cluster.files("descriptors"))
        cluster.kill(1)
        made = {file: file.stat().st_ino for file in cluster.files()}
        # A second name keeps each one's number from going to a file that is made in its place.
        for index, file in enumerate(made):
            (cluster.folder / f"kept {index}").hardlink_to(file)
    assert {file: file.stat().st_ino for file in made} == made
    assert cluster.asked[:2] == [(1000, 42), (2000, 84)]
    assert len(cluster.asked) == 5  # with three for the 13 jobs of the folds and the metrics
    assert "Submission 1.server ended early" in cluster.said
    for name in "metrics.json", "model.pkl":
        mine, local = (root / "results/clips" / name for root in (cluster.folder, finished))
        assert mine.read_bytes() == local.read_bytes()


def test_a_copy_that_turns_up_changes_the_folds_of_the_submissions(cluster):
    remux(min(cluster.folder.glob("clips/down/*")), cluster.folder / "clips/again.mkv")
    with (cluster.folder / "clips/clips.csv").open("a") as sheet:
        sheet.write("again.mkv,down,g1,train\n")
    cluster.run()
    assert "is the same as" in cluster.said
    assert "(7 of 7 clips" in cluster.said


def test_a_worker_that_is_killed_is_retried(cluster):
    cluster.forget_results()
    with cluster.running(*ONLY_CLIPS, *OWN_COMMANDS):
        cluster.wait_for(lambda: cluster.queue)
        caught_in_a_job(cluster.queue[1]).kill()
    assert cluster.asked == [(1000, 42), (2000, 84)]
    assert len(cluster.files("descriptors")) == 6


def test_jobs_that_are_killed_on_every_try_are_given_up_in_one_line(cluster):
    (cluster.folder / "held").touch()
    forced = ["--forcerun", "descriptors", "--set-resources", "descriptors:mem_mb=8000"]
    with cluster.running(*forced, ok=False):
        for job in range(1, 9):
            cluster.wait_for(lambda job=job: job in cluster.queue)
            cluster.wait_for((cluster.folder / "listed").exists)
            cluster.kill(job)
    assert cluster.asked == [(8000, 12), (16000, 24), *[(32000, 48)] * 6]
    assert cluster.said.splitlines()[-2].startswith("The run stopped")
    assert "A descriptors job did not finish on the cluster" in cluster.said.splitlines()[-1]


def test_a_damaged_clip_ends_the_run_as_it_does_a_local_one(cluster):
    cluster.forget_results()
    clip = min(cluster.folder.glob("clips/down/*"))
    clip.write_bytes(clip.read_bytes()[:3000])
    cluster.run(ok=False)
    *progress, stopped, named, _ = cluster.said.split("\n\n")[-1].splitlines()
    assert all(line.endswith("jobs done") for line in progress)
    assert stopped.startswith("The run stopped")
    assert f"{clip.name} is cut off" in named
    assert len(cluster.files("descriptors")) == 5
    assert cluster.asked == [(1000, 42)]


def test_a_fault_in_planning_on_the_node_is_told_and_not_retried(cluster):
    cluster.forget_results()
    (cluster.folder / "held").touch()
    with cluster.running(ok=False):
        cluster.wait_for(lambda: cluster.queue)
        shutil.rmtree(cluster.folder / "clips")
        (cluster.folder / "held").unlink()
    assert "there is no file or folder clips" in cluster.said.splitlines()[-1]
    assert len(cluster.asked) == 1


@pytest.mark.parametrize("flags", [[], OWN_COMMANDS], ids=["qdel is found", "qdel is given"])
def test_ctrl_c_empties_the_queue(cluster, flags):
    cluster.forget_results()
    (cluster.folder / "held").touch()
    with cluster.running(*flags, "--group-components", "clips=2", ok=False):
        cluster.wait_for(lambda: "jobid '3.server'" in cluster.log)
        os.killpg(cluster.process.pid, signal.SIGINT)
    assert not cluster.queue
    assert cluster.said.endswith("Its jobs on the cluster were cancelled.\n")


def test_ctrl_c_stops_the_jobs_of_a_scheduler_that_has_no_known_way_to_cancel(cluster):
    cluster.forget_results()
    with cluster.running("--cluster-generic-submit-cmd", "unknown", ok=False, patience=60):
        cluster.wait_for(lambda: cluster.queue)
        worker = caught_in_a_job(cluster.queue[1])  # so that the job cannot end by itself
        os.killpg(cluster.process.pid, signal.SIGINT)
    while cluster.queue:
        time.sleep(0.01)
    with suppress(psutil.NoSuchProcess):
        assert worker.status() == psutil.STATUS_ZOMBIE
    assert len(cluster.files("flow")) < 6


@pytest.mark.parametrize(
    ("flags", "asked"),
    [
        (["--group-components", "clips=4"], [(1000, 14), (1000, 28)]),
        (["--set-resources", "flow:mem_mb=8000", "flow:runtime=25"], [(8000, 60), (8000, 120)]),
        (["--group-components", "clips=50", "--set-resources", "flow:runtime=45"], [(1000, 300)]),
    ],
)
def test_flags_change_what_submissions_ask_for(cluster, flags, asked):
    cluster.forget_results()
    (cluster.folder / "closed").touch()
    cluster.run(*flags, "--retries", "0", ok=False)
    assert sorted(cluster.asked) == asked
    assert "The cluster refused a submission" in cluster.said.splitlines()[-1]


@pytest.mark.parametrize(
    ("parameter", "minutes"),
    [("model.penalty", 100 * 4 * 3), ("trajectories.max_tracks", 100 * 6 * 5)],
)
def test_a_sweep_goes_in_submissions_of_a_bounded_size(cluster, parameter, minutes):
    with (cluster.folder / "small.yaml").open("a") as config:
        config.write(f"sweep: {{{parameter}: {list(range(101, 201))}}}\n")
    (cluster.folder / "closed").touch()
    cluster.run("--retries", "0", ok=False)
    asked = [minutes for _, minutes in cluster.asked]
    assert sum(asked) == minutes
    assert max(asked) <= MOST_MINUTES
    assert len(asked) <= minutes / MOST_MINUTES + 2


def test_the_nodes_run_a_pretrained_network_with_no_connection(cluster, dead_address):
    pytest.importorskip("transformers", reason='install the extra: pip install ".[pretrained]"')
    qsub = cluster.folder / "bin/qsub"
    qsub.write_text(qsub.read_text().replace("setsid", f"HF_ENDPOINT={dead_address} setsid"))
    cluster.run("--config", "preset=pretrained", "network={frames: 1}")
    assert len(cluster.files("network")) == 6
    assert (cluster.folder / "results/clips/network.h5").exists()
    assert cluster.asked[0][0] == 2000
