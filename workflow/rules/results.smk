# A job for the experiment: score the folds, and fill results/<name>/.

from dyadflow.planning.experiment import STAMP

FILES = ["trajectories.h5", "clusters.h5", "descriptors.h5", "dictionary.npy", "codes.h5"]
FILES += ["model.pkl", "config.yaml", "clip_index.csv"]
if plan.config.protocol != "none":
    FILES += ["metrics.json", "predictions.csv"]


rule metrics:
    input:
        codes=ancient(lambda _: plan.experiment.of_each_fold("codes")),
        models=ancient(lambda _: plan.experiment.of_each_fold("model")),
    output:
        metrics=stages["metrics"].path(),
        predictions=stages["metrics"].path(suffix=".csv"),
    log:
        stages["metrics"].log,
    run:
        experiment = plan.experiment
        plan.run(rule, input, output, log, folds=experiment.folds, protocol=experiment.protocol)


rule results:
    input:
        unpack(lambda _: plan.experiment.results_inputs()),
        config=lambda _: plan.experiment.request(),
    output:
        [plan.folder / name for name in FILES],
        stamp=plan.folder / STAMP,
    log:
        plan.folder / ".log",
    localrule: True
    run:
        plan.run(rule, input, output, log, clips=plan.experiment.clips)
