"""Time the engine in memory, on one thread, beside the fastest other way to run a model of the same size."""

import statistics
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxmltools
import onnxruntime
import pandas as pd
import skl2onnx
from common import figure, limno, parser, side_by_side, timed
from lightgbm import LGBMRegressor
from numpy.typing import NDArray
from onnxmltools.convert.common.data_types import FloatTensorType
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR
from xgboost import XGBRegressor

SAMPLES, FEATURES, ROWS = 100, 8, 100_000
# The peers run in batches that stay in the cache, or all at once, whichever is quicker.
BATCHES = (4096, ROWS)
# With limno's default settings.
PEERS = {
    "forest": RandomForestRegressor(random_state=0),
    "lightgbm": LGBMRegressor(min_child_samples=5, n_jobs=1, verbose=-1),
    "xgboost": XGBRegressor(n_jobs=1),
    "svm": SVR(),
    "knn": KNeighborsRegressor(algorithm="brute"),
    "mlp": MLPRegressor(hidden_layer_sizes=[16], solver="lbfgs", alpha=1, random_state=0),
}


def through_onnx(model: Any, example: NDArray[np.float32]) -> Callable[[NDArray[np.float32]], object]:
    convert = {LGBMRegressor: onnxmltools.convert_lightgbm, XGBRegressor: onnxmltools.convert_xgboost}.get(type(model))
    graph = (
        convert(model, initial_types=[("X", FloatTensorType([None, FEATURES]))])
        if convert
        else skl2onnx.to_onnx(model, example)
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph.SerializeToString(), options)
    return lambda rows: session.run(None, {"X": rows})


def nanoseconds(predict: Callable[[NDArray[np.float32]], object], rows: NDArray[np.float32], batch: int) -> float:
    return 1e9 * timed(lambda: [predict(rows[at : at + batch]) for at in range(0, len(rows), batch)]) / len(rows)


def ours(program: Path, model: Path, table: Path) -> float:
    timer = program.with_name("limno_throughput")
    return float(subprocess.run([timer, model, table], check=True, capture_output=True).stdout)


def main() -> None:
    arguments = parser(__doc__).parse_args()
    warnings.simplefilter("ignore")
    noise = np.random.default_rng(0)
    rows = noise.normal(size=(ROWS, FEATURES)).astype(np.float32)
    x = rows[:SAMPLES]
    y = x @ noise.normal(size=FEATURES) + np.sin(2 * x[:, 0]) * x[:, 1] + noise.normal(0, 0.3, SAMPLES)
    y = (y - y.mean()) / y.std()
    names = [f"f{i}" for i in range(FEATURES)]
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        training, table, model = (Path(folder, name) for name in ("training.csv", "rows.csv", "model.json"))
        pd.DataFrame(x, columns=names).assign(value=np.exp(y)).to_csv(training, index=False)
        pd.DataFrame(rows, columns=names).to_csv(table, index=False)
        for learner, peer in PEERS.items():
            options = ["--target=value", "--recipe", learner, "--features", ",".join(names)]
            limno(arguments.program, "fit", training, *options, "-o", model)
            ways = {"its Python library": peer.fit(x, y).predict, "ONNX Runtime": through_onnx(peer, x)}
            timers = [(way, partial(nanoseconds, run, rows, batch)) for way, run in ways.items() for batch in BATCHES]
            way, fastest = min(timers, key=lambda timer: min(timer[1]() for _ in range(3)))
            title = f"{learner}, from {SAMPLES} simulated rows of {FEATURES} features, nanoseconds a row:"
            mine = partial(ours, arguments.program, model, table)
            ratios.append(side_by_side(title, mine, way, fastest, arguments.repeats))
    print(f"geometric mean of the ratios: {figure(statistics.geometric_mean(ratios))}")


if __name__ == "__main__":
    main()
