"""Time `check` on a long logger file, beside `grade` on the same file and beside pandas."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import figure, limno, parser, seconds_and_megabytes, side_by_side, timed

STATIONS = 50
LEVELS = {"ph": (7.5, 0.5, 2), "do": (8, 2, 2), "codmn": (4, 1, 1), "nh3n": (0.5, 0.2, 3), "tp": (0.1, 0.05, 3)}


def write_simulated(path: Path, rows: int) -> None:
    """Each station's readings in turn, ten minutes apart, so that they must be sorted."""
    rng = np.random.default_rng(0)
    times = pd.date_range("2015-01-13", periods=rows // STATIONS, freq="10min")
    for station in range(STATIONS):
        wave = np.sin(np.arange(len(times)) / 300 + station)
        values = {
            name: (mean + swing * (wave + rng.normal(0, 0.05, len(times)))).round(decimals)
            for name, (mean, swing, decimals) in LEVELS.items()
        }
        frame = pd.DataFrame({"site": f"Station {station}", "time": times, **values})
        frame.to_csv(path, index=False, mode="a", header=station == 0)


def check_with_pandas(table: Path, output: Path) -> None:
    """Sorts the rows and flags large steps, which is a small part of limno's checks."""
    rows = pd.read_csv(table, parse_dates=["time"]).sort_values(["time", "site"])
    for name, (_, swing, _) in LEVELS.items():
        rows[f"{name}_flag"] = np.where(rows.groupby("site")[name].diff().abs() > swing, 3, 1)
    rows.to_csv(output, index=False)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--rows", type=int, default=5_000_000)
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as name:
        table, output = Path(name) / "readings.csv", Path(name) / "out.csv"
        write_simulated(table, arguments.rows)
        check = ["check", table, "--timezone", "UTC", "-o", output]
        megabytes = seconds_and_megabytes(arguments.program, *check, "--quiet")[1]
        print(f"check takes {figure(megabytes)} MB for {arguments.rows:,} simulated rows")
        grade = ["grade", table, "--standard", "gb3838-river", "-o", output]
        for peer, work in {
            "limno grade": lambda: limno(arguments.program, *grade),
            "pandas": lambda: timed(lambda: check_with_pandas(table, output)),
        }.items():
            side_by_side("check, seconds:", lambda: limno(arguments.program, *check), peer, work, arguments.repeats)


if __name__ == "__main__":
    main()
