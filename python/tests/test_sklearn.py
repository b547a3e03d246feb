import os

import numpy as np
from conftest import BANDS
from limno.sklearn import LimnoRegressor
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks


# The checks are of the interface, and the quickest recipe shares all of it.
@parametrize_with_checks([LimnoRegressor(recipe=os.environ.get("LIMNO_RECIPE", "bayes-ridge"))])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_works_in_a_pipeline_and_in_cross_validation(matchups):
    x, y = matchups[[str(band) for band in BANDS]], matchups.chla
    assert np.min(cross_val_score(LimnoRegressor(wavelengths=BANDS), x, y, cv=3)) > 0.9
    assert np.min(cross_val_score(make_pipeline(StandardScaler(), LimnoRegressor("gp")), x, y, cv=3)) > 0.9
