"""Ten times the length, and larger frames"""

from benchmarks.speed import synthetic
from benchmarks.speed.baselines import decoding
from benchmarks.speed.timing import Bench, show

PLAIN, SIZES = (720, 480), {"1080p": (1920, 1080), "4K": (3840, 2160)}


def measure(bench: Bench) -> None:
    model, outputs = (
        synthetic.model(bench),
        {"scan": "a.csv", "explain": "a.mp4", "predict": "a.csv"},
    )
    for command, lengths in ("scan", (30, 300)), ("explain", (3, 30)):
        smaller = None
        for seconds in lengths:
            video = synthetic.recording(bench.folder / "long.mp4", seconds, PLAIN)
            cost = bench.dyadflow(command, model, video, "--output", outputs[command])
            title = f"{command}, {seconds} s ({seconds / cost.wall:.1f}x real time)"
            show(title, cost, decoding([video]), "decoding", smaller)
            smaller = cost
    for name, size in SIZES.items():
        for command, seconds in ("predict", 3), ("scan", 15):
            video = synthetic.recording(bench.folder / "large.mp4", seconds, size)
            cost = bench.dyadflow(command, model, video, "--output", outputs[command])
            show(f"{command}, {seconds} s of {name}", cost, decoding([video]), "decoding")
        rows = (
            f"large.mp4,{'ab'[index % 2]},{1.5 * index},{1.5 * index + 1.5}" for index in range(10)
        )
        (bench.folder / "large.csv").write_text("\n".join(["path,label,start,end", *rows]))
        cost = bench.run("videos=large.csv", "protocol=none")
        show(f"run, 10 excerpts of that {name}", cost, decoding([video]), "decoding")
