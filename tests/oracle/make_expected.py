"""Write expected.json: what the reference libraries give on simulated data. `./run oracle` runs it."""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
from catboost import CatBoostRegressor
from imblearn.over_sampling import SMOTE
from lightgbm import LGBMRegressor
from scipy.optimize import minimize
from sklearn.ensemble import AdaBoostRegressor, ExtraTreesRegressor, GradientBoostingRegressor, RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct, Matern, WhiteKernel
from sklearn.linear_model import BayesianRidge, ElasticNet, LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

SEEDS = 10


def simulate(rows, rng):
    """Six correlated features, and a target with a curve, an interaction and noise."""
    x = (0.8 * rng.normal(size=(rows, 6)) + 0.6 * rng.normal(size=(rows, 1))).round(3)
    y = 0.6 * x[:, 0] + 0.6 * np.sin(2 * x[:, 1]) + 0.3 * x[:, 2] * x[:, 3] + 0.2 * rng.normal(size=rows)
    return x, y.round(4)


rng = np.random.default_rng(0)
x, y = simulate(80, rng)
test_x, test_y = simulate(200, rng)


def exact(learner, model, rows=80, columns=6, tolerance=1e-5, **settings):
    values = model.fit(x[:rows, :columns], y[:rows]).predict(test_x[:60, :columns])
    case = {"learner": learner, "settings": settings, "rows": rows, "columns": columns, "tolerance": tolerance}
    return case | {"values": [round(float(value), 6) for value in values]}


def rmse(predicted):
    return float(np.sqrt(np.mean((predicted - test_y) ** 2)))


def averaged(learner, make, **settings):
    errors = [rmse(make(random_state=seed).fit(x, y).predict(test_x)) for seed in range(SEEDS)]
    return {"learner": learner, "settings": settings, "rmse": round(float(np.mean(errors)), 6)}


def given(make, **fixed):
    return lambda random_state: make(random_state=random_state, **fixed)


def catboost(**fixed):
    return given(CatBoostRegressor, verbose=0, thread_count=1, allow_writing_files=False, **fixed)


def mlp(*layers):
    return given(MLPRegressor, solver="lbfgs", hidden_layer_sizes=layers, alpha=1)


def process(optimizer=None):
    smooth = ConstantKernel(0.7) * Matern(1.5 * np.sqrt(6), nu=1.5)
    kernel = smooth + ConstantKernel(0.3 / 6) * DotProduct(0, "fixed") + ConstantKernel(1, "fixed") + WhiteKernel(0.1)
    return GaussianProcessRegressor(kernel, alpha=1e-4, optimizer=optimizer)


def with_priors(unlikelihood, start, bounds):
    """Adds limno's log-normal priors to scikit-learn's own likelihood and gradient."""
    deviations = np.array([1.5, 1, 1.5, 1.5])

    def objective(theta):
        value, gradient = unlikelihood(theta)
        return value + np.sum(((theta - start) / deviations) ** 2) / 2, gradient + (theta - start) / deviations**2

    found = minimize(objective, start, jac=True, bounds=bounds, tol=1e-12)
    return found.x, found.fun


def smote():
    classes = np.minimum(4, (5 * (y - y.min()) / np.ptp(y)).astype(int))
    errors, spreads = [], []
    for seed in range(SEEDS):
        # The target rides along as a column too small to affect which rows are neighbours.
        sampler = SMOTE(k_neighbors=np.bincount(classes).min() - 1, random_state=seed)
        rows, labels = sampler.fit_resample(np.c_[x, 1e-9 * y], classes)
        errors.append(rmse(KNeighborsRegressor().fit(rows[:, :-1], 1e9 * rows[:, -1]).predict(test_x)))
        spreads.append(rows[len(y) :, 2].std())
    sizes = np.bincount(labels).tolist()
    return {"sizes": sizes, "knn_rmse": round(np.mean(errors), 6), "spread_of_third": round(np.mean(spreads), 6)}


def vif(column):
    others = np.delete(x, column, axis=1)
    return round(1 / (1 - LinearRegression().fit(others, x[:, column]).score(others, x[:, column])), 6)


libraries = ("scikit-learn", "imbalanced-learn", "catboost", "lightgbm", "xgboost")
published = {"iterations": 140, "learning_rate": 0.26, "depth": 4, "l2_leaf_reg": 7}
expected = {
    "made_with": {name: version(name) for name in libraries},
    "x": x.tolist(),
    "y": y.tolist(),
    "test_x": test_x.tolist(),
    "test_y": test_y.tolist(),
    "exact": [
        exact("bayes-ridge", BayesianRidge()),
        exact("bayes-ridge", BayesianRidge(), rows=5),
        exact("elastic-net", ElasticNet(alpha=0.1, tol=1e-10)),
        exact("elastic-net", ElasticNet(alpha=0.01, l1_ratio=0.9, tol=1e-10), alpha=0.01, l1_ratio=0.9),
        exact("gp", process(), tolerance=1e-4, iterations=0),
        exact("gp", process(optimizer=with_priors), tolerance=2e-3),
        exact("knn", KNeighborsRegressor()),
        # Both solvers stop within 0.001 of the optimum, by different paths.
        exact("svm", SVR(), tolerance=2e-3),
        exact("svm", SVR(C=10, gamma=0.5), tolerance=2e-3, c=10, gamma=0.5),
        exact("lightgbm", LGBMRegressor(min_child_samples=5, n_jobs=1, verbose=-1)),
        # With several features, small nodes tie and each library breaks the tie at random.
        exact("cart", DecisionTreeRegressor(), columns=1),
        exact("cart", DecisionTreeRegressor(max_depth=4, min_samples_split=12), depth=4, min_split=12),
        exact("gbrt", GradientBoostingRegressor(), columns=1),
        exact("oblivious", catboost(iterations=30, learning_rate=0.2, depth=2, random_strength=0)(0), columns=1)
        | {"settings": {"trees": 30, "rate": 0.2, "depth": 2, "randomness": 0, "ordered": 0}},
    ],
    "seeds": SEEDS,
    "averaged": [
        averaged("cart", DecisionTreeRegressor),
        averaged("forest", RandomForestRegressor),
        averaged("forest", given(RandomForestRegressor, max_features=1 / 3), features=1 / 3),
        averaged("extra-trees", ExtraTreesRegressor),
        averaged("adaboost", AdaBoostRegressor),
        averaged("adaboost", given(AdaBoostRegressor, learning_rate=0.1, n_estimators=90), rate=0.1, trees=90),
        averaged("gbrt", GradientBoostingRegressor),
        averaged("gbrt", given(GradientBoostingRegressor, subsample=0.5), subsample=0.5),
        averaged("xgboost", given(XGBRegressor, n_jobs=1)),
        averaged("mlp", mlp(16)),
        averaged("mlp", mlp(8, 8), units=8, layers=2),
        averaged("oblivious", catboost(boosting_type="Ordered")),
        averaged("oblivious", catboost(boosting_type="Plain"), ordered=0),
        averaged("oblivious", catboost(boosting_type="Ordered", **published), trees=140, rate=0.26, depth=4, l2=7),
    ],
    "smote": smote(),
    "vif": [vif(column) for column in range(6)],
    "correlation": [round(np.corrcoef(x[:, column], y)[0, 1], 6) for column in range(6)],
}
members = (f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in expected.items())
Path(__file__).with_name("expected.json").write_text("{\n" + ",\n".join(members) + "\n}\n")
