"""The files that `dyadflow scan` writes. They are brought up to date after each recording."""

from collections.abc import Sequence
from pathlib import Path

from dyadflow.cli.arguments import check_outputs
from dyadflow.core.events import totals
from dyadflow.errors import DyadflowError
from dyadflow.inference.batches import Scanned
from dyadflow.io.annotations.event_tables import SCAN_COLUMNS
from dyadflow.io.annotations.media import distinct_stems
from dyadflow.io.annotations.recordings import files_written, is_coded, write_recordings
from dyadflow.io.annotations.subtitles import write_subtitles
from dyadflow.io.annotations.totals import check_totals_are_free, totals_files, write_totals

RECORDINGS_A_PICTURE = 25


class ScanFiles:
    def __init__(self, output: Path, videos: Sequence[Path], inputs: Sequence[Path]) -> None:
        """Refuse, before any work, to write over an input or over anyone's coding."""
        self._output, self._is_single = output, len(videos) == 1
        events = files_written(output, videos)
        self._own_files = dict(zip(videos, events, strict=True)) if len(events) > 1 else {}
        self._totals = output.with_suffix(".totals.csv")
        self._pictures = [
            output.with_suffix(f".timeline{f'-{page + 1}' if page else ''}.png")
            for page in range(1 + (len(videos) - 1) // RECORDINGS_A_PICTURE)
        ]
        self._beside = output.with_suffix(".events.vtt" if self._is_single else ".subtitles")
        self._subtitles = {
            video: self._beside if self._is_single else self._beside / f"{name}.vtt"
            for video, name in zip(videos, distinct_stems(videos), strict=True)
        }
        targets = [*events, *totals_files(self._totals), *self._pictures, *self._subtitles.values()]
        check_outputs(targets, None, [*inputs, *videos])
        check_totals_are_free(self._totals)
        for file in filter(is_coded, events):
            raise DyadflowError(
                f"{file} will not be written over, since someone may have coded or corrected it. "
                "Name another file."
            )

    def update(self, done: Sequence[Scanned]) -> None:
        """Take in the last of `done`, so that a scan that is stopped loses no recording."""
        recordings, (last, gaps, _) = [one.recording for one in done], done[-1]
        if self._own_files:
            write_recordings(self._own_files[last.path], [last])
        else:
            write_recordings(self._output, recordings, SCAN_COLUMNS)
        write_totals(self._totals, recordings)
        write_subtitles(self._subtitles[last.path], last.events, gaps)

    def finish(self, done: Sequence[Scanned], start: float) -> str:
        """Draw the timelines from `start` on, and return a sentence on what was written."""
        from dyadflow.viz.timeline import plot_timeline, plot_timelines  # slow to import

        recordings = [one.recording for one in done]
        firsts = range(0, len(done), RECORDINGS_A_PICTURE)
        pictures = self._pictures[: len(firsts)]
        if self._is_single:
            one, gaps, _ = done[0]
            span = start, max([one.last_moment, *(gap.end for gap in gaps)])
            sums = totals(one.events, sorted(one.labels))
            plot_timeline(pictures[0], one.events, sums, span, one.path.name, gaps)
        else:
            for picture, first in zip(pictures, firsts, strict=True):
                plot_timelines(picture, recordings[first : first + RECORDINGS_A_PICTURE])
        tables = filter(Path.exists, totals_files(self._totals))
        beside = ", ".join(file.name for file in (*tables, *pictures, self._beside))
        if self._own_files:
            example = self._own_files[recordings[0].path]
            return f"Wrote a file for each recording, such as {example}, and beside them {beside}."
        return f"Wrote {self._output}, and beside it {beside}."
