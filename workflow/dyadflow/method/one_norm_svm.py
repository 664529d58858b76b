"""The 1-norm support vector machine, as a linear program."""

import highspy
import numpy as np

from dyadflow.arrays import Floats, Mask

# The program is dense and well scaled, and all zeros is a feasible start for the primal simplex.
SOLVER_OPTIONS: dict[str, bool | int | str] = {
    "output_flag": False,
    "presolve": "off",
    "simplex_scale_strategy": 0,
    "simplex_strategy": 4,
}


def one_norm_svm(
    features: Floats, positive: Mask, penalty: float, costs: Floats
) -> tuple[Floats, float]:
    """Return the weights and bias that minimise penalty * |w|_1 + costs . hinge slacks.

    It solves the dual, which is half the size: with y the signs, maximise sum(a) for a between 0
    and each sample's cost, such that |features' (y a)| <= penalty and y . a = 0. The multipliers of
    those constraints are the weights and the bias.
    """
    mean = features.mean(axis=0)  # centring moves only the bias, and steadies the solver
    signed = np.column_stack([features - mean, np.ones(len(features))])
    signed[~positive] *= -1
    samples, constraints = signed.shape
    limits = np.append(np.full(constraints - 1, penalty), 0)

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    for option, value in SOLVER_OPTIONS.items():
        solver.setOptionValue(option, value)
    nothing = np.empty(0, np.int32)
    solver.addRows(constraints, -limits, limits, 0, nothing, nothing, np.empty(0))
    solver.addCols(
        samples,
        np.full(samples, -1.0),
        np.zeros(samples),
        costs.astype(float),
        signed.size,
        np.arange(samples, dtype=np.int32) * constraints,
        np.tile(np.arange(constraints, dtype=np.int32), samples),
        signed.ravel(),
    )
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        raise RuntimeError(f"the 1-norm SVM was not solved: {solver.getModelStatus()}")
    multipliers = -np.array(solver.getSolution().row_dual)
    return multipliers[:-1], float(multipliers[-1] - mean @ multipliers[:-1])
