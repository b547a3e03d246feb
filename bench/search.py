"""Time the ensemble recipe, and its genetic search beside scikit-learn doing the same work."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import KFold

Array: TypeAlias = NDArray[np.float64]
PEER_SETS = 10


def limno(program: Path, *arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run([program, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def oversampled(x: Array, y: Array) -> tuple[Array, Array]:
    classes = np.minimum(4, (5 * (y - y.min()) / np.ptp(y)).astype(int))
    sizes = np.bincount(classes)
    wanted = {label: sizes.max() for label, size in enumerate(sizes) if size >= 2}
    smote = SMOTE(sampling_strategy=wanted, k_neighbors=sizes[sizes >= 2].min() - 1, random_state=0)
    # The target rides along as a column too small to affect which rows are neighbours.
    rows, _ = smote.fit_resample(np.c_[x, 1e-9 * y], classes)
    return rows[:, :-1], 1e9 * rows[:, -1]


def peer_sets_per_second(x: Array, y: Array, features: int) -> float:
    """Five-fold scores of a default forest on sets of band ratios. Oversampling is outside the clock."""
    rng = np.random.default_rng(0)
    splits = KFold(5, shuffle=True, random_state=0).split(x)
    folds = [(*oversampled(x[train], y[train]), x[test]) for train, test in splits]
    start = time.perf_counter()
    for _ in range(PEER_SETS):
        top, bottom = np.array([rng.choice(x.shape[1], 2, replace=False) for _ in range(features)]).T
        for train_x, train_y, test_x in folds:
            forest = RandomForestRegressor().fit(train_x[:, top] / train_x[:, bottom], train_y)
            forest.predict(test_x[:, top] / test_x[:, bottom])
    return PEER_SETS / (time.perf_counter() - start)


def measure(program: Path, table: Path, target: str, work: Path) -> None:
    # With one split and one learner, the row's seconds are one search, its screening and its final fit.
    options = ["--only=ensemble", "--holdout", "--set=learners=forest", "--set=top=bayes-ridge", "--threads=1"]
    limno(program, "compare", table, "--target", target, "-o", work, *options)
    seconds = pd.read_csv(work / "compare.csv").query("recipe == 'forest'").seconds.item()
    ours = pd.read_csv(work / "choices.csv").query("recipe == 'forest'").sets_scored.item() / seconds

    rows = pd.read_csv(table)
    training = rows[~rows.id.isin(pd.read_csv(work / "predictions.csv").id)]
    bands = [name for name in rows if name[0].isdigit()]
    # limno's sets start with 4 to 8 features; the peer gets the fewest.
    theirs = peer_sets_per_second(training[bands].to_numpy(), np.log(training[target].to_numpy()), features=4)
    print(f"genetic search with forest, {len(training)} rows, one thread, feature sets a second:")
    print(f"  limno {ours:.1f}, scikit-learn {theirs:.2f}, ratio {ours / theirs:.1f}", flush=True)

    whole = limno(program, "fit", table, "--target", target, "--recipe", "ensemble", "-o", work / "model.json")
    print(f"ensemble fit with its validation, {len(rows)} rows, every core: {whole:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--table", type=Path, help="matchups with an id column (default: the demo's, simulated)")
    parser.add_argument("--target", default="chla")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        if not arguments.table:
            limno(arguments.program, "demo", "-o", work)
        measure(arguments.program, arguments.table or work / "matchups.csv", arguments.target, work)


if __name__ == "__main__":
    main()
