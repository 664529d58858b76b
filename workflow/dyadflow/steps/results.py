"""Gather an experiment's files from the cache into the folder where a person looks."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from dyadflow.data.clip import Clip
from dyadflow.data.sheet import write_clips
from dyadflow.report.page import render_report
from dyadflow.storage import hdf5
from dyadflow.storage.atomic import atomic, write_text
from dyadflow.storage.metrics_file import read_metrics, write_metrics
from dyadflow.storage.scores import read_answers, write_predictions


def run(
    folder: Path,
    config: str,
    source: str,
    clips: Sequence[Clip],
    answers: str | None,
    metrics: str | None,
    left_out: Sequence[Mapping[str, str]],
    copies: Mapping[str, str],
    links: Mapping[str, str | Mapping[str, tuple[str, str]]],
    outdated: Sequence[str],
) -> None:
    """`links` gives for each stage one file with all its groups, or each group's file and path."""
    for name in outdated:  # an earlier config's, which this one may not have
        (folder / name).unlink(missing_ok=True)
    write_text(folder / "config.yaml", config)
    for name, cached in copies.items():
        with atomic(folder / name) as scratch:
            shutil.copyfile(cached, scratch)
    for stage, targets in links.items():
        if isinstance(targets, str):
            with hdf5.opened(Path(targets), stage) as file:
                targets = {name: (file.filename, name) for name in file}
        hdf5.write_links(folder / f"{stage}.h5", stage, targets, source)
    if clips:
        write_clips(folder / "clip_index.csv", clips, indexed=True)
    if metrics:
        write_metrics(folder / "metrics.json", read_metrics(Path(metrics)) | {"left_out": left_out})
    table = read_answers(Path(answers)) if answers else None
    if table is not None:
        write_predictions(folder / "predictions.csv", table)
    write_text(folder / "report.html", render_report(folder, table, left_out))
