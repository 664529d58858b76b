"""Planning ten times the clips (--dry-run)"""

from benchmarks.speed.timing import Bench, show


def measure(bench: Bench) -> None:
    flags, smaller = ("--dry-run", "--quiet", "rules"), None
    demo = bench.run("name=demo", at="planning", flags=flags)
    for count in 1000, 10_000:
        for index in range(count):
            path = bench.folder / "planning" / "clips" / str(index % 6) / f"{index}.mp4"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"%d" % index)
        cost = bench.run("videos=clips", at="planning", flags=flags)
        show(f"{count:,} clips", cost, demo.cpu, "planning the demo", smaller)
        smaller = cost
