"""Tasks from GLORIA's field spectra (Lehmann and others 2023).

The waters in SET_ASIDE were drawn at random before any was scored. Tuning limno to them spoils them as a test.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd

TABLE = Path("gloria", "gloria_olci.csv")
# GLORIA's columns, and the parameters that they hold. It lists chlorophyll corrected for phaeophytin separately.
PARAMETERS = {"chla": "chla", "chla_phaeo": "chla", "tss": "tss", "secchi": "secchi", "turbidity": "turbidity"}
PARAMETERS["cdom"] = "cdom"
# OLCI's bands up to 900 nm, without those that are there to measure oxygen and water vapour.
BANDS = [f"Rrs_{nm}" for nm in (400, 412, 442, 490, 510, 560, 620, 665, 674, 681, 709, 754, 779, 865, 885)]
# Every second task has only these, which are as many as a drone's camera has.
FEW_BANDS = [f"Rrs_{nm}" for nm in (490, 560, 665, 709, 779)]
SET_ASIDE = [
    "Atlantic Ocean",
    "Atlantic Ocean, VA",
    "Chesapeake Bay, MD",
    "Embalse de Paso del Palmar",
    "IJsselmeer",
    "Lake Geneva",
    "Liangzi Lake",
    "Loskop",
    "Mantova",
    "Northern Gulf of Mexico",
]
# Its spectra do not belong to its lab values; scripts/world/gloria.py gives the evidence.
MISMATCHED_SOURCE = "SchallesJ_US_Creighton"
DESIGN_WATERS = (
    r"\b(?:Baiyangdian|Ballet Swan|Bosten|Butbaruch|Chagan|Changdang|Chao|Chaohu|Dianchi|Erhai|Gaoyou|Ge|Harsha"
    r"|Hong Kong|Hong-tse|Hongze|Hulun|Khanka|Paran[aá]|Poyang|Qinghai|Taihu|Tuosu|Xingkai)\b"
)
# The size of a survey that limno is made for.
FEWEST_SAMPLES, MOST_SAMPLES = 20, 100
FOLDS, SEED = 5, 0
DEGREES_AN_HOUR = 15


@dataclass(frozen=True)
class Task:
    """One parameter of one water. The samples have `date`, `lon`, `lat`, `fold`, the target and the bands."""

    water: str
    column: str
    bands: list[str]
    samples: pd.DataFrame

    @property
    def target(self) -> str:
        return PARAMETERS[self.column]

    def splits(self) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """Yields each fold's training samples and test samples."""
        for fold in range(FOLDS):
            held_out = self.samples.fold == fold
            yield self.samples[~held_out], self.samples[held_out]


def read_samples(table: Path) -> pd.DataFrame:
    """Reads the samples that pass GLORIA's quality checks and have a time and a position, in order of time."""
    samples = pd.read_csv(table, parse_dates=["date"]).dropna(subset=["date", "lon", "lat"])
    samples = samples[(samples.flagged == 0) & ~samples.site.str.contains(DESIGN_WATERS, case=False)]
    samples = samples[samples.dataset != MISMATCHED_SOURCE].sort_values("date", kind="stable")
    # Midnight in UTC would cut a day's fieldwork in two in New Zealand or America.
    solar_time = samples.date + pd.to_timedelta(samples.lon / DEGREES_AN_HOUR, unit="h")
    return samples.assign(date=solar_time.dt.strftime("%Y-%m-%d"))


def make_tasks(samples: pd.DataFrame, fewest_in_a_day: int) -> Iterator[Task]:
    """Yields a task for each water and parameter that has enough samples on days with `fewest_in_a_day` or more."""
    band_sets = cycle([BANDS, FEW_BANDS])
    for water, of_water in samples.groupby("site"):
        for column, target in PARAMETERS.items():
            # A replicate in the training folds would give away its twin in the test fold.
            rows = of_water[of_water[column] > 0].drop_duplicates(["date", "lon", "lat"])
            rows = rows[rows.groupby("date").date.transform("size") >= fewest_in_a_day].head(MOST_SAMPLES)
            if len(rows) < FEWEST_SAMPLES:
                continue
            # The peers take logarithms, so a band at or below zero would handicap them.
            bands = [band for band in next(band_sets) if (rows[band] > 0).all()]
            folds = np.random.default_rng(SEED).permutation(len(rows)) % FOLDS
            chosen = rows[["date", "lon", "lat", *bands]].assign(fold=folds, **{target: rows[column]})
            yield Task(str(water), column, bands, chosen)
