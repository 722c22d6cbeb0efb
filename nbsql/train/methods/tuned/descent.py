"""Finds the strengths with the least log loss, in few passes over the rows."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls

RIDGE = 10  # a penalty on the summed log loss
LASSO = 0.15  # another, times the root of the loss, since the noise in a slope grows so
MOST_PASSES, TOLERANCE = 10, 1e-4

Array = NDArray[np.float64]


def descend(
    one_pass: Callable[[list[float]], Sequence[float]], products: Sequence[Sequence[float]]
) -> list[float]:
    """Quasi-Newton descent (BFGS) over strengths of 0 or more.

    `one_pass` gives the summed loss and then its gradient. `products`, the summed outer products
    of the rows' gradients at 0, is the first guess at the curvature.
    """

    def objective(at: Array) -> tuple[float, Array]:
        loss, *gradient = one_pass(at.tolist())
        return loss + RIDGE * float(at @ at) / 2, gradient + RIDGE * at

    curvature = np.array(products) + RIDGE * np.eye(len(products))
    strengths, reach = np.zeros(len(products)), 1.0
    loss, gradient = objective(strengths)
    for _ in range(MOST_PASSES - 1):
        lasso = max(1, LASSO * max(loss, 0) ** 0.5)
        step = newton_step(strengths, gradient + lasso, curvature)
        if -(gradient + lasso) @ step < TOLERANCE * max(loss, 10):
            break
        step *= reach
        new_loss, new_gradient = objective(strengths + step)
        change, expected = new_gradient - gradient, curvature @ step
        if change @ step > 0:  # only rounding can make it otherwise
            curvature += np.outer(change, change) / (change @ step)
            curvature -= np.outer(expected, expected) / (expected @ step)
        if new_loss + lasso * step.sum() < loss:
            strengths, loss, gradient, reach = strengths + step, new_loss, new_gradient, 1.0
        else:
            reach /= 2
    # Parallel sums differ in their last digits from run to run.
    return [float(f"{strength:.3g}") for strength in strengths.round(9)]


def newton_step(strengths: Array, gradient: Array, curvature: Array) -> Array:
    """The step to the least of the quadratic model that leaves no strength below 0."""
    scale = np.sqrt(np.diag(curvature))
    root = cholesky(curvature / np.outer(scale, scale) + 1e-9 * np.eye(len(scale)))
    goal = root @ (strengths * scale) - solve_triangular(root, gradient / scale, trans="T")
    least: Array = nnls(root, goal, maxiter=100 * len(scale))[0]
    return least / scale - strengths
