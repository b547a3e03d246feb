import os
import subprocess

import numpy as np
import pandas as pd
import pytest

BANDS = [450, 560, 650, 730, 840]
TRANSFORM = (380000, 0.25, 0, 2132000, 0, -0.25)


def spectra(level):
    """Simulated water whose red and red edge rise with its level, from 0 to 1."""
    return np.stack(
        [0.02 + 0.002 * level, 0.05 + 0.01 * level, 0.02 + 0.02 * level, 0.01 + 0.02 * level, 0.005 + 0.003 * level]
    )


def program(*words):
    subprocess.run([os.environ["LIMNO_PROGRAM"], *map(str, words)], check=True, capture_output=True)


@pytest.fixture(scope="session")
def survey(tmp_path_factory):
    from limno import _core

    folder = tmp_path_factory.mktemp("survey")
    rng = np.random.default_rng(0)
    rows, columns = np.mgrid[:1100, :1300]
    level = 0.5 + 0.25 * np.sin(rows / 150) + 0.25 * np.cos(columns / 210)
    cube = (spectra(level) * rng.normal(1, 0.02, (5, *level.shape))).astype(np.float32)
    cube[:, :300, :600] = np.nan
    cube[:, 500:530, 240:280] = 0.3
    _core.write_raster(folder / "flight.tif", cube, "EPSG:32647", TRANSFORM)
    # Each sample is on the very corner of a pixel.
    y, x = rng.integers(600, 1090, 30), rng.integers(10, 1290, 30)
    samples = pd.DataFrame(
        {
            "x": 380000 + x / 4,
            "y": 2132000 - y / 4,
            "Chl-a (ug/L)": 4 * np.exp(2 * level[y, x] + rng.normal(0, 0.03, 30)),
        }
    )
    return folder / "flight.tif", cube, samples


@pytest.fixture(scope="session")
def matchups(survey):
    import limno

    return limno.match(survey[0], survey[2], bands=BANDS, crs="EPSG:32647")


@pytest.fixture(scope="session")
def model(matchups):
    import limno

    return limno.fit(matchups, "chla")
