"""Rebuild the world prior from GLORIA. Needs LIMNO_DATA, with its folders gloria and optics."""

import argparse
import json
import os
import re
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
from cameras import BAND_SETS, FLOOR, SOFTENING, Windows, channels_of, draw_cameras, miscalibrate
from gloria import TARGETS, Array, Library, read_library
from network import Network, train
from numpy.typing import NDArray
from process import DEGREES_OF_FREEDOM, LEVEL_SPREAD, SLOPE_SPREAD, Process, Surveys, learn, shape_of
from scipy.cluster.vq import kmeans2, vq

WEIGHTS = Path(__file__).parents[2] / "src" / "survey" / "world" / "weights.json"
CREDIT = "Trained on GLORIA (Lehmann and others 2023, doi:10.1594/PANGAEA.948492, CC BY 4.0) by scripts/world/build.py"
NETWORKS, FOLDS = 6, 4
BATCHES, FLIGHTS_IN_BATCH, SAMPLES_IN_FLIGHT = 3000, 48, 8
SIMULATED_SHARE = 0.125
# What a flagged spectrum counts for, and one whose longest channels had to be filled in.
DOUBTFUL_WEIGHT = 0.3
# A water's weight is this power of its number of samples, so that a few well-studied seas do not decide everything.
SIZE_POWER = 0.6
SURVEY_SIZES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20, 30, 40]
SAMPLES_SCORED, SAMPLES_TO_LEARN_FROM = 5, 12
TRIALS_FOR_SURVEYS = 3
PROTOTYPES = 48
# Ranks of the errors that are kept, from which the chance of passing a limit follows.
RANKS = np.arange(1, 50) / 50

Entry = dict[str, object]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Trial:
    """The sound samples in one set of bands, with each one's logarithms as networks that never saw its water give."""

    waters: NDArray[np.intp]
    channels: Array
    logs: Array
    prior: Array


def is_measured(library: Library, windows: Windows) -> Mask:
    return library.reach_nm >= min(windows[-1][0], 750)


def train_on(library: Library, windows: Windows, rows: Mask, random: np.random.Generator) -> Network:
    weights = rows * np.where(library.table.flagged, DOUBTFUL_WEIGHT, 1)
    weights *= np.where(is_measured(library, windows), 1, DOUBTFUL_WEIGHT)
    totals = np.bincount(library.waters, weights)
    waters = random.choice(len(totals), BATCHES * FLIGHTS_IN_BATCH, p=totals**SIZE_POWER / (totals**SIZE_POWER).sum())
    drawn = np.zeros((len(waters), SAMPLES_IN_FLIGHT), dtype=int)
    for water in np.unique(waters):
        own, flights = np.flatnonzero(library.waters == water), waters == water
        drawn[flights] = random.choice(own, (flights.sum(), SAMPLES_IN_FLIGHT), p=weights[own] / totals[water])
    # A simulated flight shows one water throughout.
    is_simulated = random.random(len(drawn)) < SIMULATED_SHARE
    drawn[is_simulated] = len(library.logs) + random.integers(len(library.simulated_logs), size=(is_simulated.sum(), 1))
    logs = np.vstack([library.logs, library.simulated_logs])
    seen = draw_cameras(np.vstack([library.spectra, library.simulated_spectra]), windows, random)
    channels = channels_of(miscalibrate(seen[random.integers(len(seen), size=(len(drawn), 1)), drawn], windows, random))
    shape = (BATCHES, FLIGHTS_IN_BATCH, SAMPLES_IN_FLIGHT, -1)
    return train(channels.reshape(shape), logs[drawn].reshape(shape), random)


def leave_waters_out(library: Library, windows: Windows, random: np.random.Generator) -> list[Trial]:
    """In each trial, each water is seen by one miscalibrated camera."""
    folds = random.permutation(library.waters.max() + 1)[library.waters] % FOLDS
    networks = [train_on(library, windows, folds != fold, random) for fold in range(FOLDS)]
    sound = is_measured(library, windows) & (library.table.flagged == 0).to_numpy()
    trials = []
    for seen in draw_cameras(library.spectra, windows, random):
        channels, prior = np.zeros(seen.shape), np.zeros(library.logs.shape)
        for water in np.unique(library.waters):
            rows = library.waters == water
            channels[rows] = channels_of(miscalibrate(seen[rows][None], windows, random)[0])
        for fold, network in enumerate(networks):
            prior[folds == fold] = network(channels[folds == fold])
        trials.append(Trial(library.waters[sound], channels[sound], library.logs[sound], prior[sound]))
    return trials


def pooled(trials: list[Trial]) -> Trial:
    return Trial(*(np.concatenate([getattr(trial, part.name) for trial in trials]) for part in fields(Trial)))


def equal_weights(groups: NDArray[np.intp]) -> Array:
    return np.asarray(1 / np.bincount(groups)[groups])


def quantiles(values: Array, shares: Array | float, weights: Array) -> Array:
    return np.asarray(np.quantile(values, shares, weights=weights, method="inverted_cdf"))


def typical_error(errors: Array, groups: NDArray[np.intp]) -> float:
    """The geometric mean over the groups of each one's root mean square."""
    return float(np.exp(np.log(pd.Series(errors**2).groupby(groups).mean()).mean() / 2))


def first_map_errors(trial: Trial, target: int) -> Entry:
    """Every water counts equally."""
    known = ~np.isnan(trial.logs[:, target])
    logs, weights = trial.logs[known, target], equal_weights(trial.waters[known])
    errors = trial.prior[known, target] - logs
    half_width = quantiles(abs(errors), 0.9, weights)
    return {
        "waters": len(set(trial.waters[known])),
        "log_error": np.sqrt(np.average(errors**2, weights=weights)),
        "mean_log_error": np.sqrt(np.cov(logs, aweights=weights)),
        "half_width": half_width,
        "sizes": quantiles(abs(errors), RANKS, weights) / half_width,
    }


def applicability(trial: Trial, random: np.random.Generator) -> Entry:
    """Prototypes of the spectrum's shape, and the distance from them that one sample in 200 exceeds."""
    shape, weights = shape_of(trial.channels), equal_weights(trial.waters)
    drawn = random.choice(shape, 5000, p=weights / weights.sum())
    prototypes = kmeans2(drawn, PROTOTYPES, minit="++", seed=random)[0]
    reflectance = np.maximum(np.exp(trial.channels) - SOFTENING, FLOOR)
    return {
        "prototypes": prototypes.ravel(),
        "furthest": quantiles(vq(shape, prototypes)[1], 0.995, weights),
        "brightest": np.quantile(reflectance, 0.999, axis=0),
    }


def draw_surveys(trial: Trial, size: int, random: np.random.Generator) -> Surveys:
    """One draw from each water and target that has that many samples."""
    rows, targets = [], []
    for target in range(len(TARGETS)):
        known = ~np.isnan(trial.logs[:, target])
        for water in np.flatnonzero(np.bincount(trial.waters[known]) >= size):
            rows.append(random.choice(np.flatnonzero(known & (trial.waters == water)), size, replace=False))
            targets.append([target])
    drawn, columns = np.array(rows), np.array(targets)
    tasks = trial.waters[drawn[:, 0]] * len(TARGETS) + columns[:, 0]
    shape = shape_of(trial.channels[drawn])
    return Surveys(shape, trial.prior[drawn, columns], trial.logs[drawn, columns], columns[:, 0], tasks)


def survey_errors(process: Process, trials: list[Trial], count: int, random: np.random.Generator) -> Entry:
    """What `count` samples achieve, in units of each survey's own scale."""
    surveys = [draw_surveys(trial, max(count + SAMPLES_SCORED, 10), random) for trial in trials]
    results = [process.condition(one, count) for one in surveys]
    errors = np.concatenate([(errors / scales[:, None]).ravel() for errors, scales, _ in results])
    tasks = np.concatenate([np.repeat(one.tasks, one.logs.shape[1] - count) for one in surveys])
    half_width = np.quantile(abs(errors), 0.9)
    return {
        "samples": count,
        "waters": len(set(tasks // len(TARGETS))),
        "log_error": np.sqrt(np.mean(errors**2)),
        "half_width": half_width,
        "sizes": np.quantile(abs(errors), RANKS) / half_width,
    }


def process_entry(trials: list[Trial], random: np.random.Generator) -> tuple[Process, Entry]:
    process = learn([draw_surveys(trial, SAMPLES_TO_LEARN_FROM, random) for trial in trials])
    errors = [survey_errors(process, trials, count, random) for count in SURVEY_SIZES if count < 10]
    return process, {**process.constants, "scales": process.scales, "errors": errors}


def learning_curve(process: Process, trials: list[Trial], random: np.random.Generator) -> list[Entry]:
    """The typical log error with each number of samples, always on the same waters."""
    surveys = [draw_surveys(trial, max(SURVEY_SIZES) + SAMPLES_SCORED, random) for trial in trials]
    tasks = np.concatenate([np.repeat(one.tasks, SAMPLES_SCORED) for one in surveys])
    errors = {0: [one.prior - one.logs for one in surveys]}
    errors |= {count: [process.condition(one, count)[0] for one in surveys] for count in SURVEY_SIZES}
    return [
        {"samples": count, "log_error": typical_error(np.concatenate(own)[:, -SAMPLES_SCORED:].ravel(), tasks)}
        for count, own in errors.items()
    ]


def build(library: Library) -> Entry:
    random = np.random.default_rng(0)
    every = np.ones(len(library.waters), dtype=bool)
    sets, trials = [], []
    for name, windows in BAND_SETS.items():
        own = leave_waters_out(library, windows, random)
        trials += own[:TRIALS_FOR_SURVEYS]
        trial = pooled(own)
        errors = [first_map_errors(trial, target) for target in range(len(TARGETS))]
        print(f"{name}, log errors:", *(f"{one['log_error']:.2f} of {one['mean_log_error']:.2f};" for one in errors))
        networks = [train_on(library, windows, every, random) for _ in range(NETWORKS)]
        entry: Entry = {"name": name, "windows_nm": windows, "errors": errors, **applicability(trial, random)}
        sets.append(entry | {"networks": [[layer.T for layer in network.layers] for network in networks]})
    process, with_prior = process_entry(trials, random)
    _, without_prior = process_entry([replace(trial, prior=0 * trial.prior) for trial in trials], random)
    return {
        "credit": CREDIT,
        "targets": TARGETS,
        "ranges": np.exp(np.nanquantile(library.logs, [0.005, 0.995], axis=0).T),
        "softening": SOFTENING,
        "slope_spread": SLOPE_SPREAD,
        "level_spread": LEVEL_SPREAD,
        "degrees_of_freedom": DEGREES_OF_FREEDOM,
        "with_prior": with_prior,
        "without_prior": without_prior,
        "learning_curve": learning_curve(process, trials, random),
        "sets": sets,
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    options.add_argument("--without", nargs="+", default=[], metavar="WATER", help="waters to leave out altogether")
    arguments = options.parse_args()
    if not os.environ.get("LIMNO_DATA"):
        raise SystemExit("LIMNO_DATA is not set. docs/world-prior.md says what it must hold.")
    weights = build(read_library(Path(os.environ["LIMNO_DATA"]), arguments.without))
    text = json.dumps(weights, separators=(",", ":"), default=np.ndarray.tolist)
    numbers = r"(?<=[\[,:])-?\d+\.\d+(e-?\d+)?(?=[],}])"
    short = re.sub(numbers, lambda number: f"{float(number[0]):.5g}", text)
    arguments.output.write_text(re.sub(r',(?="|\[\[|\{)', ",\n", short) + "\n")


if __name__ == "__main__":
    main()
