"""The runs of the workflow that learn from a review. They have results of their own."""

import re
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from dyadflow.core.spans import ALWAYS
from dyadflow.errors import DyadflowError
from dyadflow.review.corrections import sheet_beside, write_corrected_clips
from dyadflow.review.experiments import RESULTS, RETRAINED, Experiment
from dyadflow.review.findings import Findings
from dyadflow.review.ledger import stamp_of
from dyadflow.review.material import Material
from dyadflow.review.session import Session
from dyadflow.review.tracked_runs import to_scan, with_tracks

NOT_KEPT = ("name", "scan", "sweep")


class Run(NamedTuple):
    title: str
    settings: dict[str, Any]


def results_of(material: Material, output: Path) -> Path:
    paths = [str(path.resolve()) for path in (*material.sources, output)]
    stem = re.sub(r"[^\w-]+", "_", output.stem)[:40]
    name = f"{RETRAINED}{stem}-{sha256(repr(paths).encode()).hexdigest()[:6]}"
    return (material.experiment.home if material.experiment else Path.cwd()) / RESULTS / name


def earlier_findings(material: Material, output: Path) -> Findings | None:
    """Return those of this review's last retraining, unless its input has been made anew since."""
    if not (stamp_of(output) and (results := results_of(material, output)).exists()):
        return None
    inputs = [*material.sources, *([material.experiment.folder] if material.experiment else [])]
    files = (path / "config.yaml" if path.is_dir() else path for path in inputs)
    newest = max((file.stat().st_mtime for file in files if file.exists()), default=0)
    return material.findings_in(results) if results.stat().st_mtime >= newest else None


def runs_for(session: Session) -> list[Run]:
    material, output = session.material, str(session.output.absolute())
    if not (session.ledger.decisions or any(map(session.ledger.watched, session.videos))):
        raise DyadflowError("There is nothing new to learn from. Decide or add some events first.")
    settings = _settings(material.experiment) | {"name": results_of(material, session.output).name}
    if material.mode == "clips":
        write_corrected_clips(material, session.output, session.ledger)
        sheet = str(sheet_beside(session.output).absolute())
        return [Run("Training and testing on the corrected clips", settings | {"videos": sheet})]
    if material.experiment and material.experiment.is_of_clips:
        settings = _for_recordings(settings)
    results = results_of(material, session.output)
    home, key = results.parent.parent, "pairs" if _is_of_tracks_alone(material) else "recordings"
    if material.learns_from_tracks:
        settings = with_tracks(settings, material, results.with_name(f"{results.name}-inputs"))
    sources = [*settings.get(key, ())]
    sources += [str(path.absolute()) for path in material.sources if material.mode == "coding"]
    is_own = [
        (home / Path(one).expanduser()).resolve() == session.output.resolve() for one in sources
    ]
    sources = [one for one, own in zip(sources, is_own, strict=True) if not own]
    if not (sources or any(map(session.ledger.watched, session.videos))):
        raise DyadflowError(
            "A model also has to see where nothing happens. Mark a stretch as watched, or start "
            "the review with --experiment FOLDER to build on an experiment on coded recordings."
        )
    settings[key] = [*sources, output]
    settings["media"] = [*settings.get("media", ()), *(str(x.absolute()) for x in material.media)]
    if settings.get("labels"):
        settings["labels"] = list(dict.fromkeys([*settings["labels"], *_decided_labels(session)]))
    final = settings | {"protocol": "none"}
    if material.mode == "mistakes":
        # The final model has seen the coded time, so only the folds can say what is still missed.
        return [
            Run("Training", final),
            Run("The model is ready. Testing the folds again", settings),
        ]
    return [Run("Training and scanning", final | {"scan": _to_scan(session)})]


def _is_of_tracks_alone(material: Material) -> bool:
    if material.experiment:
        return material.experiment.is_of_tracks_alone
    return not all(one.has_video for one in material.people.of.values())


def _settings(experiment: Experiment | None) -> dict[str, Any]:
    config = experiment.config if experiment else {}
    return {key: value for key, value in config.items() if key not in NOT_KEPT}


def _for_recordings(settings: dict[str, Any]) -> dict[str, Any]:
    """Recordings have a preset of their own, so keep only the user's changes to that of clips."""
    from dyadflow.config.schema import load_config  # slow to import

    usual = load_config({"videos": settings["videos"], "preset": settings["preset"]}).as_used()
    own = {
        key: {name: one for name, one in value.items() if one != usual[key].get(name)}
        if isinstance(value, dict)
        else value
        for key, value in settings.items()
    }
    return {key: value for key, value in own.items() if key != "skip_damaged"}


def _decided_labels(session: Session) -> list[str]:
    return [one.event.label for one in session.ledger.decisions.values() if one.event]


def _to_scan(session: Session) -> list[str]:
    """A recording that was coded throughout has nothing left to find.

    One with a rate of its own is left out too, since the workflow's scan cannot be told that.
    """
    material = session.material
    left = {
        video: one
        for video, one in material.recordings.items()
        if material.mode == "scan" or one.watched_spans != ALWAYS
    }
    if _is_of_tracks_alone(material):
        return list(dict.fromkeys(str(to_scan(material.people.of[video])) for video in left))
    return [str(one.path.absolute()) for one in left.values() if not one.fps]
