"""Score the default recipe beside its peers, on waters that its world prior never saw. Needs LIMNO_DATA."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy_peers import Peer, gp, kriged, mean, stack
from accuracy_tasks import SET_ASIDE, TABLE, Task, make_tasks, read_samples

RESAMPLES = 10_000
BUILD_PRIOR = Path(__file__).parents[1] / "scripts" / "world" / "build.py"
# The prior needs one of these.
RED_BANDS = ("Rrs_665", "Rrs_674")
FEW_SIZES, DRAWS, FEWEST_SCORED = (0, 1, 3, 5, 10, 20), 6, 10


@dataclass(frozen=True)
class Comparison:
    title: str
    # The columns that limno is given, beside the bands and the target.
    columns: list[str]
    fewest_in_a_day: int
    # The first peer is the one that is given the same columns as limno.
    peers: list[Peer]


COMPARISONS = [
    Comparison("spectra only", [], fewest_in_a_day=1, peers=[stack, mean]),
    Comparison("with dates and positions", ["date", "lon", "lat"], fewest_in_a_day=5, peers=[kriged, stack, mean]),
]


def output_of(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"failed: {command}\n{done.stderr}")
    return done.stdout


def fit_and_predict(program: Path, target: str, training: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """Returns limno's `predicted`, `lower` and `upper` for each test row, and the log error that it `stated`."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        training.to_csv(work / "training.csv", index=False)
        test.to_csv(work / "test.csv", index=False)
        model, fit = f"world:{target}", '{"validation": {"log_error": NaN}}'
        if len(training):
            model = str(work / "model.json")
            fit = output_of(program, "fit", work / "training.csv", "--target", target, "--rrs", "--json", "-o", model)
        output_of(program, "predict", model, work / "test.csv", "--rrs", "-o", work / "predicted.csv")
        predictions = pd.read_csv(work / "predicted.csv", usecols=["predicted", "lower", "upper"])
    if predictions.isna().any(axis=None):
        raise SystemExit(f"limno left a test sample without an estimate of {target}")
    summary = json.loads(fit)
    # The test samples are from sampled flights, so the error for those flights applies wherever limno states one.
    validation = summary.get("validation_anchored") or summary.get("validation_sampled") or summary["validation"]
    return predictions.set_index(test.index).assign(stated=validation["log_error"])


def cross_validate(program: Path, task: Task, comparison: Comparison) -> pd.DataFrame:
    """Returns a row for each sample, with limno's and each peer's estimate from the other folds."""
    inputs = [*comparison.columns, *task.bands]
    folds = []
    for training, test in task.splits():
        fold = fit_and_predict(program, task.target, training[[task.target, *inputs]], test[inputs])
        fold = fold.rename(columns={"predicted": "limno"})
        for peer in comparison.peers:
            fold[peer.__name__] = np.exp(peer(task, training, test.drop(columns=task.target)))
        folds.append(fold.assign(observed=test[task.target], floor=training[task.target].min() / 2))
    return pd.concat(folds)


def score(held_out: pd.DataFrame, comparison: Comparison) -> dict[str, float]:
    """Returns the log error of limno and of each peer, limno's stated error, and the coverage of its intervals."""
    scores = {}
    for name in ["limno", *(peer.__name__ for peer in comparison.peers)]:
        log_ratios = np.log(held_out[name].clip(lower=held_out.floor) / held_out.observed)
        scores[name] = float(np.sqrt(np.mean(log_ratios**2)))
    scores["stated"] = held_out.stated.mean()
    scores["coverage"] = held_out.observed.between(held_out.lower, held_out.upper).mean()
    return scores


def mean_and_range(values: "pd.Series[float]") -> "pd.Series[float]":
    """Returns the mean over tasks, and its 90% bootstrap range. The index names each task's water.

    The tasks of one water share their spectra, so they are resampled together.
    """
    waters = values.groupby(level=0)
    sums, counts = waters.sum().to_numpy(), waters.size().to_numpy()
    drawn = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    means = sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1)
    return pd.Series([values.mean(), *np.quantile(means, [0.05, 0.95])])


def print_summary(scores: pd.DataFrame, comparison: Comparison) -> None:
    peers = [peer.__name__ for peer in comparison.peers]
    errors = {name: scores[name] for name in peers}
    # No user could choose so well, since it takes the test samples to tell which peer is best.
    errors["each task's best peer"] = scores[peers].min(axis=1)
    figures = {}
    for name, error in errors.items():
        figures[f"limno / {name}"] = np.exp(mean_and_range(np.log(scores.limno / error)))
    figures["stated / real error"] = np.exp(mean_and_range(np.log(scores.stated / scores.limno)))
    figures["90% coverage"] = mean_and_range(scores.coverage)
    print(f"over {len(scores)} tasks from {scores.index.nunique()} waters, with 90% bootstrap ranges:")
    for title, (value, low, high) in figures.items():
        print(f"  {title}: {value:.3f} ({low:.3f} to {high:.3f})")
    ratios = scores.limno / scores[peers[0]]
    print(f"  limno beats {peers[0]} on {(ratios < 1).sum()} tasks")
    print(f"  a task's ratio is {ratios.min():.2f} to {ratios.max():.2f}, with a median of {ratios.median():.2f}")


def tasks_with_priors(samples: pd.DataFrame, fewest_in_a_day: int, priors: dict[str, Path]) -> Iterator[Task]:
    """While a task is in hand, limno has the prior that was built without its water."""
    for task in make_tasks(samples, fewest_in_a_day):
        if task.water in priors:
            os.environ["LIMNO_WORLD_PRIOR"] = str(priors[task.water])
            yield task


def build_priors(groups: list[list[str]], folder: Path) -> dict[str, Path]:
    priors: dict[str, Path] = {}
    for number, waters in enumerate(groups):
        weights = folder / f"prior-{number}.json"
        output_of(sys.executable, "-B", BUILD_PRIOR, "-o", weights, "--without", *waters)
        priors |= dict.fromkeys(waters, weights)
    return priors


def measure(program: Path, tasks: Iterator[Task], comparison: Comparison) -> None:
    print(f"{comparison.title}, log errors:")
    waters, rows = [], []
    for task in tasks:
        scores = score(cross_validate(program, task, comparison), comparison)
        figures = ", ".join(f"{name} {value:.3f}" for name, value in scores.items())
        size = f"{len(task.samples)} samples, {len(task.bands)} bands"
        print(f"  {task.water}, {task.column} ({size}): {figures}", flush=True)
        waters.append(task.water)
        rows.append(scores)
    print_summary(pd.DataFrame(rows, index=waters), comparison)


def with_few_samples(program: Path, task: Task, size: int) -> pd.DataFrame:
    """Returns a row for each sample that was scored, in each of several draws of `size` samples to learn from."""
    draws = []
    for draw in range(DRAWS if size else 1):
        shuffled = task.samples[[task.target, *task.bands]].sample(frac=1, random_state=draw)
        training, test = shuffled[:size], shuffled[size:]
        rows = fit_and_predict(program, task.target, training, test[task.bands]).rename(columns={"predicted": "limno"})
        rows["gp"] = np.exp(gp(task, training, test)) if size else np.nan
        draws.append(rows.assign(observed=test[task.target], floor=0))
    return pd.concat(draws)


def measure_few(program: Path, tasks: Iterator[Task]) -> None:
    print("with few samples, over the tasks that have enough:")
    comparison = Comparison("", [], fewest_in_a_day=1, peers=[gp])
    scores = pd.DataFrame(
        {"size": size, **score(with_few_samples(program, task, size), comparison)}
        for task in tasks
        for size in FEW_SIZES
        if len(task.samples) >= size + FEWEST_SCORED and any(band in task.bands for band in RED_BANDS)
    )
    for size, own in scores.groupby("size"):
        error, to_peer, stated = np.exp(np.log([own.limno, own.limno / own.gp, own.stated / own.limno]).mean(axis=1))
        figures = f"limno / gp {to_peer:.3f}, stated / real error {stated:.2f}, coverage {own.coverage.mean():.3f}"
        print(f"  {size} samples, {len(own)} tasks: log error {error:.3f}, {figures}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("program", type=Path)
    options.add_argument("--design", action="store_true", help="score the waters that were not set aside")
    arguments = options.parse_args()
    if not os.environ.get("LIMNO_DATA"):
        print(f"LIMNO_DATA is not set, so accuracy is not measured. It names a folder that holds {TABLE}.")
        return
    table = os.environ["LIMNO_DATA"] / TABLE
    if not table.is_file():
        raise SystemExit(f"{table} is missing. docs/measurements.md describes it.")
    warnings.simplefilter("ignore")
    samples = read_samples(table)
    others = sorted({task.water for task in make_tasks(samples, 1)} - set(SET_ASIDE))
    with tempfile.TemporaryDirectory() as folder:
        priors = build_priors([others[::2], others[1::2]] if arguments.design else [SET_ASIDE], Path(folder))
        for comparison in COMPARISONS:
            measure(arguments.program, tasks_with_priors(samples, comparison.fewest_in_a_day, priors), comparison)
        measure_few(arguments.program, tasks_with_priors(samples, 1, priors))


if __name__ == "__main__":
    main()
