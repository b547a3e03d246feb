"""GLORIA's field spectra (Lehmann and others 2023), as any camera would see them.

The table has OLCI's bands. A linear regression between logarithms, fitted on simulated spectra, fills the gaps.
"""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]

TARGETS = ["chla", "tss", "secchi", "turbidity", "cdom"]
GRID_NM = np.arange(400.0, 901.0, 5.0)
# Centres and widths, without the bands that measure oxygen and water vapour.
OLCI_NM = np.array([412, 442, 490, 510, 560, 620, 665, 674, 681, 709, 754, 779, 865, 885])
OLCI_WIDTHS_NM = np.array([10, 10, 10, 10, 10, 10, 10, 7.5, 7.5, 10, 7.5, 15, 20, 10])
# In this table, these spectra do not belong to their lab values: open ocean has the red edge of a bloom, and the rank
# correlation of solids with red reflectance is 0.09, where every other large source has 0.35 to 0.95.
MISMATCHED_SOURCE = "SchallesJ_US_Creighton"
SIMULATED_SPECTRA = 20_000
# In mg for each µg, and NTU for each mg/L.
DRY_WEIGHT_PER_CHLA, TURBIDITY_PER_SOLIDS = 0.12, 0.9
# Added before the logarithm is taken, and the relative noise that the regression allows for.
DARK, NOISE = 0.001, 0.004


@dataclass(frozen=True)
class Library:
    """A row for each sample."""

    table: pd.DataFrame
    # Reflectance (π Rrs) on GRID_NM.
    spectra: Array
    # The logarithm of each of TARGETS, or NaN.
    logs: Array
    # The number of the sample's water, and the longest wavelength that was measured.
    waters: NDArray[np.intp]
    reach_nm: Array
    # GLORIA has little water that is both muddy and green, so the networks learn from these too.
    simulated_spectra: Array
    simulated_logs: Array


def responses(centres_nm: Array, widths_nm: Array) -> Array:
    """Returns a column of Gaussian weights on GRID_NM for each band."""
    weights = np.exp(-4 * np.log(2) * ((GRID_NM[:, None] - centres_nm) / widths_nm) ** 2)
    return np.asarray(weights / weights.sum(axis=0))


def algal_coefficients(path: Path) -> Array:
    """Returns the five freshwater groups of Bi and others (2023)."""
    text = path.read_text()
    table = pd.read_csv(io.StringIO(text[text.index("wavelength_nm") :]))
    return np.array([np.interp(GRID_NM, table.iloc[:, 0], table.iloc[:, group]) for group in range(1, 6)])


def secchi_depth(absorption: Array, backscattering: Array, rrs: Array) -> Array:
    """Lee and others (2015), with the sun at 30 degrees."""
    attenuation = 1.15 * absorption + 4.259 * (1 - 0.52 * np.exp(-10.8 * absorption)) * backscattering
    clearest = attenuation[:, GRID_NM <= 700].argmin(axis=1, keepdims=True)
    contrast = np.maximum(abs(0.14 - np.take_along_axis(rrs, clearest, axis=1)), 0.03)
    return np.asarray(np.log(contrast / 0.013) / (2.5 * np.take_along_axis(attenuation, clearest, axis=1)))


def simulate(optics: Path, random: np.random.Generator) -> tuple[Array, Array, Array]:
    """Returns reflectance, some reflected sky to add to it, and the logarithms of TARGETS.

    The model is that of Gordon and others (1988), over wide ranges of every constituent.
    """

    def uniform(low: float, high: float) -> Array:
        return random.uniform(low, high, (SIMULATED_SPECTRA, 1))

    def log_uniform(low: float, high: float) -> Array:
        return np.exp(uniform(np.log(low), np.log(high)))

    water = pd.read_csv(optics / "a_water_IOCCG_2018.csv", skiprows=7, header=None)[[4, 5]].dropna()
    # The table holds its last value beyond 720 nm, where algae absorb nothing.
    algal_absorption = algal_coefficients(optics / "a_phy_Bi2023.txt") * np.clip((760 - GRID_NM) / 40, 0, 1)
    groups = random.dirichlet(np.full(5, 0.5), SIMULATED_SPECTRA)
    chla, minerals, cdom = log_uniform(0.2, 400), log_uniform(0.2, 250), log_uniform(0.03, 8)
    absorption = (
        np.interp(GRID_NM, water[4], water[5])
        + chla**0.9 * log_uniform(0.6, 1.6) * (groups @ algal_absorption)
        + cdom * np.exp(-uniform(0.013, 0.02) * (GRID_NM - 440))
        + minerals * log_uniform(0.02, 0.08) * (np.exp(-uniform(0.008, 0.014) * (GRID_NM - 440)) + uniform(0, 0.08))
    )
    backscattering = (
        0.00144 * (GRID_NM / 500) ** -4.32
        + chla**0.9 * log_uniform(0.004, 0.02) * (groups @ algal_coefficients(optics / "b_phy_Bi2023.txt"))
        + minerals * log_uniform(0.005, 0.02) * (GRID_NM / 555) ** -uniform(0, 1.5)
    )
    ratio = backscattering / (absorption + backscattering)
    below = 0.089 * ratio + 0.125 * ratio**2
    fluorescence = uniform(0, 0.25) * chla / (chla + 5) / (1 + minerals / 10) * np.exp(-((GRID_NM - 683) ** 2) / 242)
    sky = log_uniform(1e-5, 0.004) * (GRID_NM / 550) ** -uniform(0, 2)
    rrs = 0.52 * below / (1 - 1.7 * below) * (1 + fluorescence)
    solids = minerals + DRY_WEIGHT_PER_CHLA * chla
    secchi = secchi_depth(absorption, backscattering, rrs)
    return np.pi * rrs, sky, np.log(np.hstack([chla, solids, secchi, TURBIDITY_PER_SOLIDS * solids, cdom]))


def fill_gaps(bands: Array, simulated: Array) -> Array:
    """Returns spectra on GRID_NM, from OLCI's bands with NaN where a spectrum stops short."""
    logs = np.log(np.maximum(bands, 0) + DARK)
    fine = np.log(simulated + DARK)
    coarse = np.log(simulated @ responses(OLCI_NM, OLCI_WIDTHS_NM) + DARK)
    filled = np.zeros((len(bands), len(GRID_NM)))
    for measured in np.unique(~np.isnan(logs), axis=0):
        rows = (~np.isnan(logs) == measured).all(axis=1)
        centre = coarse[:, measured].mean(axis=0)
        known = coarse[:, measured] - centre
        ridge = len(known) * NOISE**2 * np.eye(measured.sum())
        weights = np.linalg.solve(known.T @ known + ridge, known.T @ fine)
        filled[rows] = (logs[rows][:, measured] - centre) @ weights + fine.mean(axis=0)
    return np.maximum(np.exp(filled) - DARK, 0)


def read_library(data: Path, without: list[str]) -> Library:
    table = pd.read_csv(data / "gloria" / "gloria_olci.csv")
    if unknown := set(without) - set(table.site):
        raise SystemExit(f"GLORIA has no water called {unknown.pop()}")
    table = table[table.dataset != MISMATCHED_SOURCE]
    table = table.assign(chla=table.chla.fillna(table.chla_phaeo))
    table = table[~table.site.isin(without) & (table[TARGETS] > 0).any(axis=1)].reset_index(drop=True)
    bands = np.pi * table[[f"Rrs_{nm}" for nm in OLCI_NM]].to_numpy()
    simulated, sky, simulated_logs = simulate(data / "optics", np.random.default_rng(0))
    return Library(
        table=table,
        spectra=fill_gaps(bands, simulated + sky),
        logs=np.log(table[TARGETS].where(table[TARGETS] > 0).to_numpy()),
        waters=pd.factorize(table.site)[0],
        reach_nm=np.where(np.isnan(bands), 0.0, OLCI_NM).max(axis=1),
        simulated_spectra=simulated,
        simulated_logs=simulated_logs,
    )
