"""Moves the weights toward the least log loss by L-BFGS. Each step costs one pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from nbsql.train.methods.tuned.bins import Array
from nbsql.train.methods.tuned.effects import Effect
from nbsql.train.methods.tuned.evidence import (
    Curvature,
    curvature,
    estimate_variances,
    room_left,
    scale_first_variances,
)
from nbsql.train.methods.tuned.passes import Passes

LEAST_GAIN = 0.1  # in the summed loss, that a step must promise
LEAST_RELATIVE_GAIN = 2e-4


def spans(sizes: Sequence[int]) -> list[slice]:
    return [slice(start, end) for start, end in pairwise(accumulate(sizes, initial=0))]


class Stack:
    """The effects' cells one under another, and so their coefficients. The prior's come first."""

    def __init__(self, effects: Sequence[Effect]) -> None:
        self.cells = spans([effect.cells for effect in effects])
        self.places = spans([effect.size for effect in effects])
        self.bases = [effect.basis for effect in effects]

    def weights(self, coefficients: Array) -> Array:
        pieces = []
        for basis, own in zip(self.bases, self.places, strict=True):
            pieces.append(coefficients[own] if basis is None else basis @ coefficients[own])
        return np.vstack(pieces)

    def gathered(self, sums: Array) -> Array:
        """From a sum for each cell to one for each coefficient."""
        pieces = []
        for basis, own in zip(self.bases, self.cells, strict=True):
            pieces.append(sums[own] if basis is None else basis.T @ sums[own])
        return np.vstack(pieces)


class Move(NamedTuple):
    step: Array
    change: Array  # that it made to the gradient


@dataclass(frozen=True)
class Preconditioner:
    """Newton's step for each effect as if it were alone, but for the prior that offsets it."""

    deviations: Array
    firmness: Array
    rotations: list[tuple[slice, Array]]
    means: Array  # how much of a change to each coefficient the prior has to offset

    def __call__(self, gradient: Array) -> Array:
        scaled = (gradient - self.means * gradient[0]) * self.deviations
        step: Array = scaled / self.firmness
        for own, rotation in self.rotations:
            step[own] = rotation @ (rotation.T @ scaled[own] / self.firmness[own])
        step *= self.deviations
        step[0] -= (self.means * step).sum(axis=0)
        return step


class Descent:
    def __init__(self, passes: Passes) -> None:
        self.passes = passes
        self.effects: list[Effect] = []
        self.room = 1.0
        self.rotations: dict[Effect, Array | None] = {}  # under the present variances

    def weights(self) -> Array:
        return np.vstack([effect.weights() for effect in self.effects])

    def add(self, effects: Sequence[Effect], rounds: Sequence[int]) -> None:
        """Learns these effects, and learns the earlier ones again beside them."""
        if not effects:
            return
        self.effects += effects
        self.passes.use([effect.axes for effect in self.effects])
        self.stack = Stack(self.effects)
        self.moves: list[Move] = []
        self.coefficients = np.vstack([effect.coefficients for effect in self.effects])
        sums = self.passes.sums(self.weights(), with_spreads=True)
        assert sums.spreads
        self.loss, self.spreads = sums.loss, sums.spreads
        self.slopes = self.stack.gathered(sums.misses)
        for most_passes in rounds:
            self.revise_variances()
            self.run_round(most_passes, self.preconditioner())
            for effect, own in zip(self.effects, self.stack.places, strict=True):
                effect.coefficients = self.coefficients[own]

    def curvatures(self) -> list[Curvature]:
        spreads, curvatures = self.spreads.by_cell, []
        for effect, own in zip(self.effects, self.stack.cells, strict=True):
            found = curvature(effect, spreads[own], spreads[0], self.rotations.get(effect))
            self.rotations[effect] = found.rotation
            curvatures.append(found)
        return curvatures

    def revise_variances(self) -> None:
        curvatures = self.curvatures()
        self.room = room_left(curvatures, self.spreads.rows_in_doubt)
        if self.coefficients[1:].any():
            estimate_variances(self.effects, curvatures, self.room)
        elif self.passes.count == 1 and len(self.effects) > 1:
            slopes = [self.slopes[own] for own in self.stack.places]
            scale_first_variances(self.effects[1:], curvatures[1:], slopes[1:])
        self.rotations.clear()

    def preconditioner(self) -> Preconditioner:
        curvatures, spreads = self.curvatures(), self.spreads.by_cell
        means = self.stack.gathered(spreads) / spreads[0]
        means[0] = 0
        variances = np.concatenate([effect.variances() for effect in self.effects])
        rotations = []
        for own, each in zip(self.stack.places, curvatures, strict=True):
            if each.rotation is not None:
                rotations.append((own, each.rotation))
        return Preconditioner(
            deviations=np.sqrt(variances)[:, None],
            firmness=1 + np.vstack([each.firmness for each in curvatures]),
            rotations=rotations,
            means=means,
        )

    def run_round(self, most_passes: int, precondition: Preconditioner) -> None:
        penalty = precondition.deviations**-2
        reach = 1.0
        for number in range(1, most_passes + 1):
            gradient = self.slopes + penalty * self.coefficients
            moves = [Move(step, change + penalty * step) for step, change in self.moves]
            step = direction(gradient, moves, precondition, len(self.effects) ** -0.5)
            if -np.vdot(gradient, step) < max(LEAST_GAIN, LEAST_RELATIVE_GAIN * self.loss):
                return
            is_better = self.try_step(step * reach, penalty, with_spreads=number == most_passes)
            reach = 1.0 if is_better else reach / 2

    def try_step(self, step: Array, penalty: Array, with_spreads: bool) -> bool:
        tried = self.coefficients + step
        sums = self.passes.sums(self.stack.weights(tried), with_spreads)
        slopes = self.stack.gathered(sums.misses)
        if np.vdot(step, slopes - self.slopes) > 0:  # only rounding can make it otherwise
            self.moves.append(Move(step, slopes - self.slopes))
        self.spreads = sums.spreads or self.spreads
        added_penalty = (penalty * (tried**2 - self.coefficients**2)).sum() / 2
        if sums.loss + added_penalty >= self.loss:
            return False
        self.coefficients, self.loss, self.slopes = tried, sums.loss, slopes
        return True


def direction(
    gradient: Array, moves: Sequence[Move], precondition: Preconditioner, first_scale: float
) -> Array:
    """The two loops of L-BFGS."""
    curves = [float(np.vdot(move.step, move.change)) for move in moves]
    amounts = [0.0] * len(moves)
    for number in reversed(range(len(moves))):
        amounts[number] = float(np.vdot(moves[number].step, gradient)) / curves[number]
        gradient = gradient - amounts[number] * moves[number].change
    scale = first_scale
    if moves:
        scale = curves[-1] / float(np.vdot(moves[-1].change, precondition(moves[-1].change)))
    result = precondition(gradient) * scale
    for move, amount, curve in zip(moves, amounts, curves, strict=True):
        result += move.step * (amount - np.vdot(move.change, result) / curve)
    return -result
