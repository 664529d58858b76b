"""What the page shows of an evaluation on clips. No frame of a video is shown."""

from math import inf, isnan, nan
from pathlib import Path
from typing import Any

import pandas as pd

from dyadflow.evaluation.predictions import SCORE
from dyadflow.viz.report.mistakes import Mistake, when


def clip_sections(predictions: pd.DataFrame, folder: Path) -> dict[str, Any]:
    wrong = predictions[predictions["label"].astype(str) != predictions["predicted"].astype(str)]
    sure = wrong[[column for column in wrong if column.startswith(SCORE)]].max(axis=1)
    rows = wrong.assign(score=sure).sort_values("score", ascending=False, kind="stable")
    return {
        "mistakes": list(map(_mistake, rows.to_dict("records"))),
        "guesses": predictions[predictions["doubt"] != ""].to_dict("records"),
    }


def _mistake(row: dict[str, Any]) -> Mistake:
    start, end = row.get("start", nan), row.get("end", nan)
    time = "" if isnan(start) else when(start, inf if isnan(end) else end)
    return Mistake(row["path"], time, row["label"], row["predicted"], row["score"])
