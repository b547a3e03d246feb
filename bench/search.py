"""Time the searches of the published recipes, beside their Python libraries doing the same work."""

import tempfile
import time
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from catboost import CatBoostRegressor
from common import limno, parser, side_by_side
from imblearn.over_sampling import SMOTE
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import KFold

Array: TypeAlias = NDArray[np.float64]
PEER_SETS = 10
# Enough for the draws to cost what they do on average.
RATIO_TRIALS = 40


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


def peer_trials_per_second(x: Array, y: Array) -> float:
    """Five-fold scores of CatBoost on twelve ratios, with settings drawn from the ranges that `ratios` searches."""
    rng = np.random.default_rng(0)
    top, bottom = np.nonzero(~np.eye(x.shape[1], dtype=bool))
    ratios = (x[:, top] / x[:, bottom])[:, :12]
    start = time.perf_counter()
    for depth in range(1, 11):
        settings = {
            "iterations": int(rng.integers(100, 1001)),
            "learning_rate": 10 ** rng.uniform(-2, 0),
            "l2_leaf_reg": rng.uniform(1, 30),
            "boosting_type": "Ordered",
        }
        for train, test in KFold(5, shuffle=True, random_state=0).split(x):
            model = CatBoostRegressor(depth=depth, thread_count=1, silent=True, allow_writing_files=False, **settings)
            model.fit(ratios[train], y[train]).predict(ratios[test])
    return 10 / (time.perf_counter() - start)


def measure(program: Path, table: Path, target: str, work: Path, repeats: int) -> None:
    def seconds_of(learner: str, family: str, *options: str) -> float:
        """With one split and one learner, its row's seconds are one search, its screening and its final fit."""
        chosen = [f"--only={family}", "--holdout", f"--set=learners={learner}", "--threads=1", *options]
        limno(program, "compare", table, "--target", target, "-o", work, *chosen)
        return float(pd.read_csv(work / "compare.csv").set_index("recipe").seconds[learner])

    def sets_per_second() -> float:
        seconds = seconds_of("forest", "ensemble", "--set=top=bayes-ridge")
        return float(pd.read_csv(work / "choices.csv").set_index("recipe").sets_scored["forest"] / seconds)

    def training() -> tuple[Array, Array]:
        """The rows that limno has just learned from."""
        rows = pd.read_csv(table)
        rows = rows[~rows.id.isin(pd.read_csv(work / "predictions.csv").id)]
        return rows[[name for name in rows if name[0].isdigit()]].to_numpy(), np.log(rows[target].to_numpy())

    side_by_side(
        "ensemble's genetic search with forest, one thread, feature sets a second:",
        sets_per_second,
        "scikit-learn",
        # limno's sets start with 4 to 8 features; the peer gets the fewest.
        lambda: peer_sets_per_second(*training(), features=4),
        repeats,
        rate=True,
    )
    side_by_side(
        "ratios' random search, one thread, trials a second:",
        lambda: RATIO_TRIALS / seconds_of("oblivious", "ratios", f"--set=trials={RATIO_TRIALS}"),
        "CatBoost",
        lambda: peer_trials_per_second(*training()),
        repeats,
        rate=True,
    )
    for recipe in ("ensemble", "ratios"):
        whole = limno(program, "fit", table, "--target", target, "--recipe", recipe, "-o", work / "model.json")
        print(f"one {recipe} fit with its validation, every core: {whole:.0f} s")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--table", type=Path, help="matchups with an id column (default: the demo's, simulated)")
    options.add_argument("--target", default="chla")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        if not arguments.table:
            limno(arguments.program, "demo", "-o", work)
        table = arguments.table or work / "matchups.csv"
        measure(arguments.program, table, arguments.target, work, arguments.repeats)


if __name__ == "__main__":
    main()
