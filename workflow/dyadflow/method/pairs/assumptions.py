"""What the placing of people assumed, in sentences for the user."""

from collections.abc import Iterable, Sequence

from dyadflow.config.parameters import GroundParameters
from dyadflow.core.people import Form
from dyadflow.method.pairs.views import Assumed, View

WHERE = {"eye-level": "at eye level", "overhead": "overhead"}


def assumptions(
    sequences: Sequence[Assumed], form: Form, view: View, parameters: GroundParameters
) -> list[str]:
    if view == "ground":
        return []
    notes = []
    if parameters.view == "auto":
        other = "overhead" if view == "eye-level" else "eye-level"
        notes.append(
            f"The camera is taken to be {WHERE[view]}. If not, set pair_features.view to {other}."
        )
    if parameters.homography:
        notes.append("Positions are in metres, by the homography.")
    else:
        notes += _on_sizes(sequences, form, view, parameters.person_height)
    if widths := [one.image_width for one in sequences if one.image_width]:
        notes.append(
            f"From how far the tracks reach, the images are taken to be {_span(widths)} pixels "
            "wide. Give their true width as pair_features.image_width."
        )
    if form == "keypoints":
        parts = dict.fromkeys(part for one in sequences for part in one.facing_parts)
        notes.append(
            f"Facings come from these keypoints: {', '.join(parts)}."
            if parts
            else "The keypoints give no facing. If they include a front and a back, such as nose "
            "and tail_base, name those in pair_features.keypoints."
        )
    return notes


def _on_sizes(sequences: Sequence[Assumed], form: Form, view: View, metres: float) -> list[str]:
    size = "height" if view == "eye-level" else "diagonal"
    size = f"the {size} of a box" if form == "boxes" else "a body's height or length"
    notes = [
        f"With no homography, distances are in body sizes, and one counts as {metres:g} m.",
        f"A body size is {size}, typically {_span(one.size for one in sequences)} pixels.",
    ]
    if guessed := sum(one.is_size_guessed for one in sequences):
        notes.append(
            f"The keypoints show no size{_among(guessed, sequences)}, so it is guessed from how "
            "near the individuals come to each other."
        )
    if changing := sum(one.does_size_change for one in sequences):
        notes.append(
            f"The size changes evenly over the image{_among(changing, sequences)}, and distances "
            "allow for that."
        )
    return notes


def _among(count: int, sequences: Sequence[Assumed]) -> str:
    return f" in {count} of {len(sequences)} sequences" if count < len(sequences) else ""


def _span(values: Iterable[float]) -> str:
    ordered = sorted(round(value) for value in values)
    return " to ".join(map(str, dict.fromkeys([ordered[0], ordered[-1]])))
