"""Write expected.json: what the reference libraries predict on simulated data.

Run it in an environment made from environment.yml in this folder.
"""

import json
from pathlib import Path

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.linear_model import BayesianRidge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

Array = NDArray[np.float64]
SEEDS = 10


def simulate(rows: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Six correlated features, and a target with a curve, an interaction and noise."""
    x = (0.8 * rng.normal(size=(rows, 6)) + 0.6 * rng.normal(size=(rows, 1))).round(3)
    y = 0.6 * x[:, 0] + 0.6 * np.sin(2 * x[:, 1]) + 0.3 * x[:, 2] * x[:, 3] + 0.2 * rng.normal(size=rows)
    return x, y.round(4)


rng = np.random.default_rng(0)
x, y = simulate(80, rng)
test_x, test_y = simulate(200, rng)


def predictions(model: RegressorMixin, rows: int = len(y), columns: int = 6) -> list[float]:
    fitted = model.fit(x[:rows, :columns], y[:rows])
    return [round(float(value), 6) for value in fitted.predict(test_x[:, :columns])]


def mean_rmse(model: RegressorMixin) -> float:
    errors = [np.array(predictions(model.set_params(random_state=seed))) - test_y for seed in range(SEEDS)]
    return round(float(np.mean([np.sqrt(np.mean(error**2)) for error in errors])), 6)


expected = {
    "made_with": {"scikit-learn": sklearn.__version__},
    "x": x.tolist(),
    "y": y.tolist(),
    "test_x": test_x.tolist(),
    "test_y": test_y.tolist(),
    "predictions": [
        {"learner": "bayes-ridge", "rows": 80, "columns": 6, "values": predictions(BayesianRidge())},
        {"learner": "bayes-ridge", "rows": 5, "columns": 6, "values": predictions(BayesianRidge(), rows=5)},
        {"learner": "knn", "rows": 80, "columns": 6, "values": predictions(KNeighborsRegressor())},
        # With several features, small nodes tie and each library breaks the tie at random.
        {"learner": "cart", "rows": 80, "columns": 1, "values": predictions(DecisionTreeRegressor(), columns=1)},
    ],
    "seeds": SEEDS,
    "rmse": {
        "cart": mean_rmse(DecisionTreeRegressor()),
        "forest": mean_rmse(RandomForestRegressor()),
        "extra-trees": mean_rmse(ExtraTreesRegressor()),
    },
}
members = (f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in expected.items())
Path(__file__).with_name("expected.json").write_text("{\n" + ",\n".join(members) + "\n}\n")
