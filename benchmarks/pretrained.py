"""The accuracy of the tracks, of a pretrained network, and of both, on the same folds.

    python -m benchmarks.pretrained videos=PATH [KEY=VALUE ...] [--seeds 0 1 2] [--background LABEL]

It takes recordings=PATH too. It runs in the working folder, and leaves its results there.
"""

import argparse
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.speed.timing import DYADFLOW
from dyadflow.evaluation.metrics import compute_metrics
from dyadflow.evaluation.predictions import join_folds, with_scores
from dyadflow.inference.models import load_judge
from dyadflow.io.artifacts.embeddings import read_embedding
from dyadflow.io.artifacts.metrics import read_metrics

PRESETS = {"the tracks": "default", "both": "pretrained"}


def run(config: list[str], preset: str, seed: int) -> Path:
    name = f"{Path(config[0].partition('=')[2]).stem}-{preset}-{seed}"
    settings = *config, f"preset={preset}", f"seed={seed}", f"name={name}"
    command = DYADFLOW, "run", "--config", *settings
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        sys.exit(done.stdout + done.stderr)
    return Path("results", name)


def network_alone(results: Path) -> dict[str, Any]:
    """Test each fold's clips with only the probe of its model."""
    samples = pd.read_csv(results / "predictions.csv", dtype=str, keep_default_na=False)
    samples = samples[["clip", "label", "subset", "group", "fold"]].assign(unit=samples["clip"])
    models = pd.read_csv(results / "clip_index.csv", dtype=str).set_index("clip")["tested_by"]
    folds = []
    for model, tested in samples.groupby(samples["clip"].map(models)):
        *_, probe = load_judge(results / model)
        assert probe
        embeddings = (read_embedding(results / "network.h5", clip) for clip in tested["clip"])
        scores = np.array([probe.opinion(one).probabilities for one in embeddings])
        folds.append(with_scores(tested.reset_index(drop=True), probe.classifier.labels, scores))
    return compute_metrics(join_folds(folds), "clip", "none", seed=0)


def headlines(metrics: dict[str, Any], background: str | None) -> dict[str, float]:
    if "event_f1" in metrics:
        return {key: metrics[key] for key in ("event_f1", "frame_kappa")}
    sought = (own for label, own in metrics["per_class"].items() if label != background)
    return {"accuracy": metrics["accuracy"], "mAP": fmean(x["average_precision"] for x in sought)}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("config", nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--background", help="a label to leave out of the mean average precision")
    options = parser.parse_args()
    figures = defaultdict(list)
    for seed in options.seeds:
        results = {name: run(options.config, preset, seed) for name, preset in PRESETS.items()}
        scored = {name: read_metrics(one / "metrics.json") for name, one in results.items()}
        if "accuracy" in scored["both"]:
            scored["the network"] = network_alone(results["both"])
        for name, metrics in scored.items():
            for key, value in headlines(metrics, options.background).items():
                figures[key, name].append(value)
    for (key, name), values in sorted(figures.items()):
        print(f"{key:12}{name:14}{fmean(values):.3f}   by seed:", *(f"{x:.3f}" for x in values))


if __name__ == "__main__":
    main()
