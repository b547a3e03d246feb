import os

import numpy as np
import pytest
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


def test_a_frames_index_is_kept_and_its_bands_are_checked(matchups):
    x = matchups[[str(band) for band in BANDS]]
    regressor = LimnoRegressor("knn", wavelengths=BANDS)
    assert list(regressor.fit(x, matchups.chla).predict_frame(x.iloc[[4, 2]]).index) == [4, 2]
    with pytest.raises(ValueError, match="wavelengths are"):
        regressor.fit(x.iloc[:, ::-1], matchups.chla)
