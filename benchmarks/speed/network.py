"""preset=pretrained, with the network at work in every scan"""

from benchmarks.long_recordings import PERIOD, write_looped
from benchmarks.speed import synthetic
from benchmarks.speed.baselines import decoding
from benchmarks.speed.timing import Bench, show

PRESET, SIZES = "preset=pretrained", {"720x480": (720, 480), "720p": (1280, 720)}


def measure(bench: Bench) -> None:
    on_clips(bench)
    on_recordings(bench)


def on_clips(bench: Bench) -> None:
    smaller = None
    for scenes in 2, 20:
        clips = synthetic.clips(bench.folder / (at := f"network{scenes}") / "clips", scenes)
        cost = bench.run("videos=clips", PRESET, at=at)
        show(f"run, {len(clips)} clips", cost, decoding(clips), "decoding", smaller)
        print(
            f"  the network: {bench.seconds_by_step(at)['network'] / len(clips):.2f} CPU s a clip"
        )
        smaller = cost
    model = bench.folder / at / "results" / "clips" / "model.pkl"
    for some in clips[:1], clips:
        cost = bench.dyadflow("predict", model, *some)
        show(f"predict, {len(some)} of them", cost, decoding(some), "decoding")


def on_recordings(bench: Bench) -> None:
    models = synthetic.models_of_colour(bench, PRESET)
    for (name, size), times in zip(SIZES.items(), (2, 1), strict=True):
        if not (period := bench.folder / f"{name}.mp4").exists():
            synthetic.recording(period, PERIOD, size)
        write_looped(period, video := bench.folder / "long.mp4", times)
        seconds, baseline = times * PERIOD, decoding([video])
        for kind, model in models.items():
            cost = bench.dyadflow("scan", model, video)
            print(f"scan by a model of {kind}: {seconds / cost.wall:.1f} times real time")
            show(f"  {seconds} s of {name}", cost, baseline, "decoding")
