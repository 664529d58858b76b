"""Ten times the clips, in 5 folds"""

from benchmarks.speed import synthetic
from benchmarks.speed.baselines import farneback_pass
from benchmarks.speed.timing import Bench, Cost, show

SCENES = (10, 100)


def measure(bench: Bench) -> None:
    synthetic.model(bench)  # compiles, if nothing has yet
    smaller: dict[str, Cost] = {}
    for scenes in SCENES:
        at, results = f"{scenes} scenes", bench.folder / f"{scenes} scenes" / "results" / "clips"
        videos = synthetic.clips(bench.folder / at / "clips", scenes)
        costs = {name: bench.run("videos=clips", at=at) for name in ("cold", "nothing to do")}
        (results / "report.html").unlink()
        costs["the report alone"] = bench.run("videos=clips", at=at)
        costs["predict"] = bench.dyadflow("predict", results / "model.pkl", "clips", at=at)
        one_pass = farneback_pass(videos)
        for name, cost in costs.items():
            show(f"{len(videos)} clips, {name}", cost, one_pass, "their pass", smaller.get(name))
        smaller = costs
    few, many = (bench.seconds_by_step(f"{scenes} scenes") for scenes in SCENES)
    for step, seconds in many.most_common():
        print(f"{step:24}{few[step]:8.1f} to{seconds:6.1f} CPU s, x{seconds / few[step]:.1f}")
