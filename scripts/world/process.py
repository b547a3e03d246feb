"""The Gaussian process by which a few samples correct the prior, with its constants learned across waters.

src/survey/recipe/few_samples.cpp is the same process. It is a Student-t process, so samples that surprise it widen
its intervals.
"""

from dataclasses import dataclass

import numpy as np
from gloria import TARGETS, Array
from numpy.typing import NDArray
from scipy.optimize import minimize

# The usual variation within one water of the log ratio of two channels, and of their mean.
SLOPE_SPREAD, LEVEL_SPREAD = 0.12, 0.4
DEGREES_OF_FREEDOM = 4
START = {"follow": 0.8, "tilt": 0.05, "trend": 0.03, "signal": 0.1, "noise": 0.03, "length": 1.0, "stretch": 1.5}


@dataclass(frozen=True)
class Surveys:
    """Draws of equally many samples, each from one water. Arrays are indexed by survey, and then by sample."""

    shape: Array
    prior: Array
    logs: Array
    targets: NDArray[np.intp]
    # The same number for the draws of one water and target.
    tasks: NDArray[np.intp]


@dataclass(frozen=True)
class Process:
    constants: dict[str, float]
    # For each of TARGETS, the factor on every deviation.
    scales: Array

    def condition(self, surveys: Surveys, count: int) -> tuple[Array, Array, Array]:
        """Learns from each survey's first samples. Returns the others' errors, its scale, and the samples' deviance."""
        constants, scales = self.constants, self.scales[surveys.targets]
        shape = surveys.shape - surveys.shape[:, :count].mean(axis=1, keepdims=True)
        pattern = surveys.prior - surveys.prior[:, :count].mean(axis=1, keepdims=True)
        residuals = surveys.logs - surveys.prior + (1 - constants["follow"]) * pattern
        level = residuals[:, :count].mean(axis=1, keepdims=True)
        residuals = residuals - level

        points = np.concatenate([shape, constants["stretch"] * pattern[..., None]], axis=2)
        apart = np.sqrt(3 * ((points[:, :, None] - points[:, None, :count]) ** 2).sum(axis=3)) / constants["length"]
        covariance = (
            1
            + constants["tilt"] * pattern[:, :, None] * pattern[:, None, :count]
            + constants["trend"] * shape @ shape[:, :count].transpose(0, 2, 1)
            + constants["signal"] * (1 + apart) * np.exp(-apart)
        )
        among = covariance[:, :count] + constants["noise"] * np.eye(count)
        weights = np.linalg.solve(among, residuals[:, :count, None])
        errors = (covariance[:, count:] @ weights)[..., 0] - residuals[:, count:]
        misfit = (weights[..., 0] * residuals[:, :count]).sum(axis=1) / scales**2
        # One sample's worth of freedom went on the level.
        freedom = DEGREES_OF_FREEDOM + count - 1
        deviance = (
            freedom * np.log1p(misfit / DEGREES_OF_FREEDOM)
            + np.linalg.slogdet(among)[1]
            + 2 * (count - 1) * np.log(scales)
        )
        return errors, scales * np.sqrt((DEGREES_OF_FREEDOM + misfit) / freedom), deviance


def shape_of(channels: Array) -> Array:
    columns = [np.diff(channels, axis=-1) / SLOPE_SPREAD, channels.mean(axis=-1, keepdims=True) / LEVEL_SPREAD]
    return np.asarray(np.concatenate(columns, axis=-1) / np.sqrt(channels.shape[-1]))


def learn(surveys: list[Surveys]) -> Process:
    """Maximises the likelihood of all the surveys. The first target's scale is 1."""

    def process_at(point: Array) -> Process:
        constants = {name: float(start * np.exp(at)) for (name, start), at in zip(START.items(), point, strict=False)}
        return Process(constants, np.exp(np.r_[0, point[len(START) :]]))

    def deviance(point: Array) -> float:
        process = process_at(point)
        return float(np.mean([process.condition(one, one.logs.shape[1])[2].mean() for one in surveys]))

    start = np.zeros(len(START) + len(TARGETS) - 1)
    return process_at(minimize(deviance, start, method="L-BFGS-B", options={"maxiter": 20}).x)
