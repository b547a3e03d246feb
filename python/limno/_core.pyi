from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

version: str

def run(words: Sequence[str], /) -> tuple[str, list[str]]: ...
def write_raster(path: Path, cube: NDArray[np.float32], crs: str, transform: Sequence[float], /) -> None: ...
def read_raster(path: Path, /) -> NDArray[np.float32]: ...
