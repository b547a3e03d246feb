"""The steps of a survey. A table is a path, a frame, or an array with `columns`. Keywords are the command's options."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from limno import _core
from limno._command import Model, Option, PathLike, Scalar, Summary, Table, command, model_file, table_file, workspace

Columns = Sequence[Scalar] | None


def _typed(cells: "pd.Series[str]", is_label: bool) -> "pd.Series[Any]":
    """As numbers, unless that would change a name or a code such as 007."""
    given = cells[cells != ""]
    measured = given[given != "NA"]
    pattern = r"-?(0|[1-9]\d*)" + ("" if is_label else r"(\.\d*)?([eE][-+]?\d+)?")
    if cells.name in ("id", "site", "flight") or measured.empty or not measured.str.fullmatch(pattern).all():
        return given.reindex(cells.index) if len(given) else pd.Series(np.nan, cells.index)
    return measured.astype(int if measured.str.fullmatch(r"-?\d{1,18}").all() else float).reindex(cells.index)


def _frame(path: Path, summary: Summary, source: Table | None = None) -> pd.DataFrame:
    cells = pd.read_csv(path, encoding="utf-8-sig", dtype=str, keep_default_na=False)
    label = "predicted" if "probability" in cells else None
    frame = pd.DataFrame({name: _typed(cells[name], name == label) for name in cells})
    if isinstance(source, pd.DataFrame) and len(source) == len(frame):
        frame.index = source.index
        for position in range(source.shape[1]):
            frame.isetitem(position, source.iloc[:, position].array)
    frame.attrs["summary"] = summary
    return frame


def match(
    images: PathLike | Sequence[PathLike], samples: Table, *, columns: Columns = None, **options: Option
) -> pd.DataFrame:
    """Pair lab samples with the spectra at their positions."""
    paths = [images] if isinstance(images, str | os.PathLike) else images
    with workspace() as folder:
        summary = command(
            "match", *paths, samples=table_file(samples, folder, columns), output=folder / "out.csv", **options
        )
        return _frame(folder / "out.csv", summary)


def fit(table: Table, target: str, *, columns: Columns = None, **options: Option) -> Model:
    """Fit a model, and measure its error on held-out samples."""
    with workspace() as folder:
        summary = command(
            "fit", table_file(table, folder, columns), target=target, output=folder / "out.json", **options
        )
        return Model((folder / "out.json").read_text(encoding="utf-8"), summary)


def predict(model: Model | PathLike, table: Table, *, columns: Columns = None, **options: Option) -> pd.DataFrame:
    """The table's columns, and then predicted, lower, upper and flags."""
    with workspace() as folder:
        summary = command(
            "predict",
            model_file(model, folder),
            table_file(table, folder, columns),
            output=folder / "out.csv",
            **options,
        )
        return _frame(folder / "out.csv", summary, table)


def grade(
    table: Table, standard: PathLike | None = None, *, columns: Columns = None, **options: Option
) -> pd.DataFrame:
    """The table's columns, and then grade, qualifier, index and the limiting parameter."""
    with workspace() as folder:
        summary = command(
            "grade", table_file(table, folder, columns), standard=standard, output=folder / "out.csv", **options
        )
        return _frame(folder / "out.csv", summary, table)


def map(model: Model | PathLike, image: PathLike, output: PathLike, **options: Option) -> Summary:
    """Write the estimate as a GeoTIFF, with its interval, flags and style beside it."""
    with workspace() as folder:
        return command("map", model_file(model, folder), image, output=output, **options)


@dataclass(frozen=True)
class Layers:
    """A map's rows and columns. The values are NaN where the flags say why."""

    estimate: NDArray[np.float32]
    lower: NDArray[np.float32]
    upper: NDArray[np.float32]
    flags: NDArray[np.uint16]
    exceedance: NDArray[np.float32] | None
    summary: Summary


def map_array(
    model: Model | PathLike,
    reflectance: ArrayLike,
    *,
    bands: Sequence[Scalar],
    crs: str,
    transform: Sequence[float],
    **options: Option,
) -> Layers:
    """Map bands × rows × columns of reflectance. `transform` is in GDAL's order; masked pixels are no data."""
    cube = np.ascontiguousarray(np.ma.asarray(reflectance, dtype=np.float32).filled(np.nan))
    if cube.ndim != 3 or len(cube) != len(bands) or len(transform) != 6:
        raise ValueError(
            "give the reflectance as bands × rows × columns, a wavelength for each band, and transform.to_gdal()"
        )
    with workspace() as folder:
        _core.write_raster(folder / "array.tif", cube, crs, transform)
        summary = map(model, folder / "array.tif", folder / "map.tif", bands=bands, **options)
        lower, upper = _core.read_raster(folder / "map_interval.tif")
        chances = folder / "map_exceedance.tif"
        flags = _core.read_raster(folder / "map_flags.tif")[0].astype(np.uint16)
        return Layers(
            _core.read_raster(folder / "map.tif")[0],
            lower,
            upper,
            flags,
            _core.read_raster(chances)[0] if chances.exists() else None,
            summary,
        )
