# With skip_damaged, every clip is checked first, since the folds depend on which are left.


rule check:
    output:
        output=cached("check", ".txt"),
    log:
        cached("check", ".log"),
    run:
        plan.run(rule, wildcards, input, output, log)


checkpoint survey:
    input:
        checks=inputs.checks(),
    output:
        output=cached("survey", ".json"),
    log:
        cached("survey", ".log"),
    localrule: True
    run:
        plan.run(rule, wildcards, input, output, log)
