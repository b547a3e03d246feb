"""Maps on a Dask cluster. Every worker, and the caller, must be able to read the images."""

import math
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from distributed import Client, as_completed

import limno
from limno._calls import PathLike, Summary
from limno._model import Model

PIXELS_IN_PART = 8_000_000


def _portable(model: Model | PathLike) -> Model | str:
    """A file's content goes to the workers, and a built-in model's name is enough."""
    if isinstance(model, Model):
        return model
    return str(model) if str(model).lower().startswith(("world:", "formula:")) else Model.load(model)


def _map_part(model: Model | str, image: PathLike, part: str, options: Mapping[str, Any]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="limno-") as folder, warnings.catch_warnings():
        # Joining gives each warning once.
        warnings.simplefilter("ignore", limno.LimnoWarning)
        limno.map(model, image, Path(folder, "part"), part=part, **options)
        return Path(folder, "part").read_bytes()


def map(
    client: Client,
    model: Model | PathLike,
    image: PathLike,
    output: PathLike,
    *,
    parts: int | None = None,
    **options: Any,
) -> Summary:
    """As `limno.map`, to the byte, with the predicting done by the cluster. Dask redoes the parts of a lost worker."""
    loaded = _portable(model)
    if parts is None:
        found = limno.command(
            "inspect", image, **{key: options.get(key) for key in ("bands", "camera", "scale", "offset", "resolution")}
        )
        parts = max(2 * len(client.nthreads()), math.ceil(found["width"] * found["height"] / PIXELS_IN_PART))
    Path(output).parent.mkdir(parents=True, exist_ok=True)
    # Nothing else holds a future, so a worker can forget a part once it is here.
    finished = as_completed(
        [client.submit(_map_part, loaded, image, f"{n}/{parts}", options, pure=False) for n in range(1, parts + 1)]
    )
    with tempfile.TemporaryDirectory(prefix=".limno-partial-", dir=Path(output).parent) as name:
        paths = {}
        for future in finished:
            path = Path(name, str(future.key))
            path.write_bytes(future.result())
            paths[future.key] = path
        return limno.map(loaded, image, output, join=list(paths.values()), **options)


def map_flights(
    client: Client, model: Model | PathLike, outputs: Mapping[PathLike, PathLike], **options: Any
) -> dict[PathLike, Summary | Exception]:
    """Map each image to its output, on one worker, which must be able to write there. A failure is returned."""
    loaded = _portable(model)
    futures = {
        image: client.submit(limno.map, loaded, image, output, pure=False, **options)
        for image, output in outputs.items()
    }
    return {image: future.exception() or future.result() for image, future in futures.items()}
