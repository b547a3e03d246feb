"""Ask scikit-learn, XGBoost and LightGBM for the classifiers' expected values, on simulated rows."""

import json
from pathlib import Path

import numpy as np
from lightgbm import LGBMClassifier
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

TRAINING = 240
rng = np.random.default_rng(0)
raw = np.round(rng.normal(size=(TRAINING + 60, 3)) * [1, 10, 0.1] + [0, 50, 1], 4).astype(np.float32)
labels = np.digitize(raw[:, 0] + ((raw[:, 1] - 50) / 10) ** 2 + 0.4 * rng.normal(size=len(raw)), [0.2, 1.5])
x = MinMaxScaler().fit(raw[:TRAINING]).transform(raw)

models = {
    "logistic": LogisticRegression(C=100, tol=1e-10, max_iter=10_000),
    "naive-bayes": GaussianNB(),
    "knn": KNeighborsClassifier(5),
    "cart": DecisionTreeClassifier(criterion="entropy", max_depth=4, min_samples_leaf=6),
    "forest": RandomForestClassifier(2000, criterion="entropy", random_state=0),
    "lightgbm": LGBMClassifier(n_estimators=20, num_leaves=42, verbose=-1),
    "xgboost": XGBClassifier(n_estimators=20, min_child_weight=5, base_score=0.5),
}
expected = {"x": [[float(str(value)) for value in row] for row in raw], "labels": labels.tolist(), "training": TRAINING}
probabilities = {name: m.fit(x[:TRAINING], labels[:TRAINING]).predict_proba(x[TRAINING:]) for name, m in models.items()}
expected["probabilities"] = {name: np.round(p.astype(float), 6).tolist() for name, p in probabilities.items()}
expected["svm"] = SVC(C=100).fit(x[:TRAINING], labels[:TRAINING]).predict(x[TRAINING:]).tolist()

# The neighbours' probabilities have many ties, which test the area under the curve.
truth, shares = labels[TRAINING:], probabilities["knn"]
chosen = 2 - shares[:, ::-1].argmax(axis=1)
precision, recall, f1, _ = metrics.precision_recall_fscore_support(truth, chosen)
expected["knn_scores"] = {
    "precision": precision.tolist(),
    "recall": recall.tolist(),
    "f1": f1.tolist(),
    "specificity": [metrics.recall_score(truth != k, chosen != k) for k in range(3)],
    "auc": [metrics.roc_auc_score(truth == k, shares[:, k]) for k in range(3)],
    "confusion": metrics.confusion_matrix(truth, chosen).tolist(),
}
Path(__file__).with_name("classes.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")
