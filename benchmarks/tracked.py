"""The accuracy on tracked people, alone and with their video.

    python -m benchmarks.tracked DATA [--seeds 0 1 2] [--only PART ...] [--folder FOLDER]

DATA holds collective-activity/ and caviar/. The mice and the crowd are simulated.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from runpy import run_path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import cohen_kappa_score

from benchmarks.speed.timing import Bench
from dyadflow.datasets.demo.crowd import write_crowd
from dyadflow.datasets.people import annotated_pairs, find_detections
from dyadflow.io.annotations.recordings import write_recordings

FIGURES = ("balanced_accuracy", "accuracy", "event_f1", "frame_kappa", "pair_kappa")
COUNTS = ("true_events", "found_events")
CAVIAR_RATE = "pair_features={fps: 25}"
RECORDINGS = 6
MICE = run_path(str(Path(__file__).parents[1] / "tests/animals.py"))  # the tests' simulator

Runs = Iterator[tuple[str, list[str]]]  # each one's title, and its config


def collective(data: Path, folder: Path) -> Runs:
    source = data / "collective-activity"
    yield "Collective Activity", [f"people={source}"]
    yield "  preset=paper", [f"people={source}", "preset=paper"]
    boxes = (
        pd.DataFrame(rows.values[:, :4], columns=["x", "y", "width", "height"]).assign(
            sequence=rows.sequence, frame=rows.frame, person=rows.names[0]
        )
        for rows in find_detections(source, [])
    )
    pd.concat(boxes).to_csv(folder / "boxes.csv", index=False)
    labels = [
        (one.name, one.group, e.actor, e.recipient, e.label, e.start, e.end)
        for one in annotated_pairs(source, 30)
        for e in one.events
    ]
    columns = ["sequence", "group", "person_a", "person_b", "label", "start", "end"]
    pd.DataFrame(labels, columns=columns).to_csv(folder / "labels.csv", index=False)
    blind = ["people=boxes.csv", "pairs=labels.csv"]
    yield "  no facings", [*blind, "pair_features={image_width: 720}"]
    yield "  none inferred", [*blind, "pair_features={image_width: 720, infer_facing: false}"]


def caviar(data: Path, folder: Path) -> Runs:
    """Its table names only the sequences with a bout. As events, the others count too."""
    tracks, bouts = data / "caviar/tracks", data / "caviar/pairs.csv"
    yield "CAVIAR, pair labels", [f"people={tracks}", f"pairs={bouts}", CAVIAR_RATE]
    watched = pd.DataFrame({"path": [path.stem for path in tracks.iterdir()]})
    pd.concat([_as_events(bouts), watched]).to_csv(folder / "caviar.csv", index=False)
    config = [f"people={tracks}", "pairs=caviar.csv", CAVIAR_RATE, "protocol=leave-one-group-out"]
    yield "CAVIAR, all sequences", config


def caviar_video(data: Path, folder: Path) -> Runs:
    """Each stretch of video is named by its sequence, and its first and last frame."""
    bouts, events = _as_events(data / "caviar/pairs.csv"), []
    (folder / "stretches").mkdir(exist_ok=True)
    for video in sorted((data / "caviar/video").iterdir()):
        sequence, first, last = re.findall(r"(.+)_(\d+)-(\d+)", video.stem)[0]
        rows = pd.read_csv(data / f"caviar/tracks/{sequence}.txt", header=None)
        rows = rows[rows[0].between(int(first), int(last))].copy()
        rows[0] -= int(first) - 1
        rows.to_csv(folder / f"stretches/{video.stem}.txt", header=False, index=False)
        own, begin = bouts[bouts["path"] == sequence].copy(), (int(first) - 1) / 25
        own[["start", "end"]] = (own[["start", "end"]] - begin).clip(0, rows[0].max() / 25)
        own = pd.concat([own[own["end"] - own["start"] > 0.3], pd.DataFrame(index=[0])])
        events.append(own.assign(path=video, group=sequence))
    pd.concat(events).to_csv(folder / "stretches.csv", index=False)
    yield "CAVIAR's video, tracks alone", ["people=stretches", "pairs=stretches.csv"]
    yield "  with the video", ["people=stretches", "recordings=stretches.csv"]


def _as_events(bouts: Path) -> pd.DataFrame:
    table = pd.read_csv(bouts, dtype={"person_a": str, "person_b": str})
    table = table.assign(start=(table["start_frame"] - 1) / 25, end=table["end_frame"] / 25)
    names = {"sequence": "path", "person_a": "actor", "person_b": "recipient"}
    return table.rename(columns=names).drop(columns=["start_frame", "end_frame"])


def mice(data: Path, folder: Path) -> Runs:
    MICE["write_mice"](folder / "mice", range(RECORDINGS))
    yield "Mice", ["people=mice/tracks", "pairs=mice/events.csv"]
    print(f"  a random forest on each frame's distances: frame_kappa {_forest_on_mice():.3f}")


def _forest_on_mice() -> float:
    """Return the mean kappa of the labels, with each sequence left out in turn."""
    distances, labels = [], []
    for seed in range(RECORDINGS):
        points, events = MICE["simulate_mice"](seed)
        place = np.where(points[..., 2] >= 0.3, points[..., 0] + 1j * points[..., 1], np.nan)
        place = place.reshape(len(place), -1)
        first, second = np.triu_indices(place.shape[1], 1)
        distances.append(pd.DataFrame(abs(place[:, first] - place[:, second])).ffill().bfill())
        labels.append(np.full(len(place), "", object))
        for event in events:
            frames = event.frames(MICE["FPS"])
            labels[-1][frames.start : frames.stop] = event.label
    found = []
    for test in range(RECORDINGS):
        others = ([x for n, x in enumerate(own) if n != test] for own in (distances, labels))
        forest = RandomForestClassifier(50, class_weight="balanced_subsample", min_samples_leaf=5)
        forest.set_params(random_state=0, n_jobs=-1).fit(*(np.concatenate(x)[::2] for x in others))
        found.append(forest.predict(distances[test].to_numpy()))
    true, said = np.concatenate(labels), np.concatenate(found)
    return fmean(cohen_kappa_score(true == label, said == label) for label in set(true) - {""})


def crowd(data: Path, folder: Path) -> Runs:
    files = [
        (folder / f"crowd/{n}.mp4", folder / f"crowd/tracks/{n}.txt") for n in range(RECORDINGS)
    ]
    coded = [write_crowd(*own, seed) for seed, own in enumerate(files)]
    write_recordings(folder / "crowd/events.csv", coded)
    yield "Crowd, tracks alone", ["people=crowd/tracks", "pairs=crowd/events.csv"]
    yield "  with the video", ["people=crowd/tracks", "recordings=crowd/events.csv"]


PARTS: dict[str, Callable[[Path, Path], Runs]] = {
    part.__name__: part for part in (collective, caviar, caviar_video, mice, crowd)
}


def _summary(runs: Sequence[dict[str, Any]]) -> str:
    def mean(key: str, of: Sequence[dict[str, Any]]) -> float | None:
        known = [one[key] for one in of if one.get(key) is not None]
        return round(fmean(known), 3) if known else None

    figures = {key: mean(key, runs) for key in (*FIGURES, *COUNTS)}
    for label in runs[0]["per_class"]:
        own = [one["per_class"].get(label, {}) for one in runs]
        figures[f"direction of {label}"] = mean("direction_accuracy", own)
    return ", ".join(f"{key} {value:g}" for key, value in figures.items() if value is not None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    parser.add_argument("--folder", type=Path, help="where to keep the results")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        (folder := options.folder or Path(scratch)).mkdir(exist_ok=True)
        bench = Bench(folder, folder, [])
        for part in options.only:
            for number, (title, config) in enumerate(PARTS[part](options.data.absolute(), folder)):
                name, costs, runs = f"{part}{number}", [], []
                for seed in options.seeds:
                    costs.append(bench.run(*config, f"name={name}", f"seed={seed}"))
                    runs.append(json.loads((folder / f"results/{name}/metrics.json").read_bytes()))
                print(f"{title}: {_summary(runs)}; {costs[0].cpu:.0f} CPU s", flush=True)


if __name__ == "__main__":
    main()
