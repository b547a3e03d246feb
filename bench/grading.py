"""Time grading beside pandas, and the vote's answer to one reading beside scikit-learn's."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import limno, parser, side_by_side, timed
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier, VotingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from xgboost import XGBClassifier

INPUTS = ["ph", "do", "codmn", "nh3n"]
GRADED_ROWS = 2_000_000
PEER_READINGS = 100


def rule(rows: pd.DataFrame) -> "pd.Series[int]":
    grades = {
        "ph": np.where(rows.ph.between(6, 9), 0, 5),
        "do": np.searchsorted([-7.5, -6, -5, -3, -2], -rows.do),
        "codmn": np.searchsorted([2, 4, 6, 10, 15], rows.codmn),
        "nh3n": np.searchsorted([0.15, 0.5, 1, 1.5, 2], rows.nh3n),
    }
    return pd.DataFrame(grades).max(axis=1) + 1


def simulated(count: int) -> pd.DataFrame:
    """Readings with a spread like China's rivers', labelled by the rule but for one in 200."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "ph": rng.normal(7.7, 0.55, count).round(2),
            "do": rng.normal(8.1, 2.5, count).clip(0.1).round(2),
            "codmn": rng.lognormal(1.25, 0.65, count).round(1),
            "nh3n": rng.lognormal(-1.3, 1, count).round(2),
        }
    )
    rows["label"] = np.where(rng.random(count) < 0.005, rng.integers(1, 7, count), rule(rows))
    return rows


def time_grading(program: Path, rows: pd.DataFrame, work: Path, repeats: int) -> None:
    table = work / "readings.csv"
    rows.sample(GRADED_ROWS, replace=True, random_state=0).to_csv(table, index=False)

    def with_pandas() -> None:
        read = pd.read_csv(table)
        read.assign(grade=rule(read)).to_csv(work / "peer.csv", index=False)

    side_by_side(
        "grading, file to file, rows a second:",
        lambda: GRADED_ROWS / limno(program, "grade", table, "--standard", "gb3838-river", "-o", work / "graded.csv"),
        "pandas",
        lambda: GRADED_ROWS / timed(with_pandas),
        repeats,
        rate=True,
    )


def time_vote(program: Path, rows: pd.DataFrame, work: Path, repeats: int) -> None:
    training, test = rows[rows.index % 5 > 0], rows[rows.index % 5 == 0]
    training.to_csv(work / "training.csv", index=False)
    test.to_csv(work / "test.csv", index=False)
    model = work / "vote.json"
    limno(program, "fit", work / "training.csv", "--target=label", "--classify", "--recipe=vote", "-o", model)
    timer = [program.with_name("limno_latency"), model, work / "test.csv"]

    members = [
        ("forest", RandomForestClassifier(criterion="entropy", max_depth=500, random_state=0)),
        ("xgboost", XGBClassifier(colsample_bytree=0.75, min_child_weight=5, n_jobs=1)),
        ("histogram", HistGradientBoostingClassifier(max_iter=150, max_leaf_nodes=42, random_state=0)),
    ]
    peer = make_pipeline(MinMaxScaler(), VotingClassifier(members)).fit(training[INPUTS].to_numpy(), training.label)
    readings = test[INPUTS].to_numpy()[:PEER_READINGS]
    side_by_side(
        f"the vote on one reading, from {len(training)} rows, one thread, microseconds:",
        lambda: float(subprocess.run(timer, check=True, capture_output=True).stdout.split()[0]),
        "scikit-learn",
        lambda: 1e6 * timed(lambda: [peer.predict(reading[None]) for reading in readings]) / PEER_READINGS,
        repeats,
    )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--table", type=Path, help="pH, DO, CODMn, NH3-N and a grade, in order (default: simulated)")
    arguments = options.parse_args()
    rows = pd.read_csv(arguments.table, header=0, names=[*INPUTS, "label"]) if arguments.table else simulated(33_612)
    with tempfile.TemporaryDirectory() as name:
        time_grading(arguments.program, rows, Path(name), arguments.repeats)
        time_vote(arguments.program, rows, Path(name), arguments.repeats)


if __name__ == "__main__":
    main()
