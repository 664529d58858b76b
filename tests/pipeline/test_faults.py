import shutil
from pathlib import Path

import pytest

from runs import snakemake
from scenes import write_patch


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("dictionary={atom: 8}", "dictionary.atom: unknown key"),
        ("videos=nowhere", "there is no file or folder nowhere"),
    ],
)
def test_mistakes_are_told_before_any_job_starts(tmp_path, setting, message):
    done = snakemake(tmp_path, setting, ok=False)
    assert message in done.text.splitlines()[-1]
    assert "Traceback" not in done.text
    assert not (tmp_path / "results").exists()


def test_damaged_clips_are_named_together_and_nothing_is_lost(run, project):
    earlier = (project / "results/clips/metrics.json").read_bytes()
    empty, text, fine = sorted(project.glob("clips/down/*"))
    empty.write_bytes(b"")
    text.write_text("no video")
    write_patch(fine, 0, 2, seed=77)
    done = run(ok=False)
    closing = done.text[done.text.index("The run stopped") :]
    assert empty.name in closing
    assert text.name in closing
    assert "Traceback" not in done.text
    assert "Accuracy" not in done.text
    assert (project / "results/clips/metrics.json").read_bytes() == earlier

    write_patch(empty, 0, 2, seed=78)
    write_patch(text, 0, 2, seed=79)
    assert run().jobs["descriptors"] == 2


def test_offline_the_download_says_how_to_use_a_local_copy(tmp_path, dead_address):
    done = snakemake(tmp_path, "videos=ut-interaction", ok=False, DYADFLOW_UT_MIRROR=dead_address)
    assert "--config videos=THAT_FOLDER" in done.text.splitlines()[-1]
    assert "Traceback" not in done.text


def test_the_real_set_is_downloaded_checked_and_planned(tmp_path, data, server):
    served, address = server
    for part in "segmented_set1", "segmented_set2":
        shutil.make_archive(served / f"ut-interaction_{part}", "zip", data / "ut-interaction", part)
    download = Path("results/.cache/downloads/ut-interaction")
    snakemake(tmp_path, "videos=ut-interaction", flags=[download], DYADFLOW_UT_MIRROR=address)
    assert len(list((tmp_path / download).rglob("*.avi"))) == 120
    flags = ["--dry-run", "--quiet", "rules"]
    jobs = snakemake(
        tmp_path, "videos=ut-interaction", flags=flags, DYADFLOW_UT_MIRROR=address
    ).jobs
    assert (jobs["descriptors"], jobs["model"], "download" in jobs) == (120, 21, False)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_training_clips_without_motion_are_refused(preset, tmp_path):
    for seed, label in enumerate("ab"):
        write_patch(tmp_path / f"still/{label}/1.mp4", 0, 0, seed=seed)
    done = snakemake(tmp_path, "videos=still", "protocol=none", f"preset={preset}", ok=False)
    assert "No motion was found in the training clips" in done.text
