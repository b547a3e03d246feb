"""From Python's values to a command's words and files."""

import json
import os
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from limno import _core

PathLike: TypeAlias = str | os.PathLike[str]
Scalar: TypeAlias = PathLike | float
Option: TypeAlias = Scalar | Sequence[Scalar] | Mapping[str, Scalar] | None
Table: TypeAlias = PathLike | pd.DataFrame | NDArray[Any]
Summary: TypeAlias = dict[str, Any]

SEPARATORS = {"bands": ",", "features": ",", "with": ",", "wavelengths": "-"}


class LimnoWarning(UserWarning):
    """What the command line would print as a warning."""


@dataclass(frozen=True)
class Model:
    """A model file's text, and what `fit` or `inspect` said of it."""

    text: str = field(repr=False)
    summary: Summary = field(default_factory=dict, compare=False)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls(Path(path).read_text(encoding="utf-8"), command("inspect", path))

    def save(self, path: PathLike) -> None:
        with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
            written = Path(folder, "model.json")
            written.write_text(self.text, encoding="utf-8")
            written.replace(path)


def _words(name: str, value: Option) -> list[str]:
    name = name.rstrip("_").replace("_", "-")
    if value is None or isinstance(value, bool):
        return [f"--{name}"] if value else []
    if isinstance(value, Mapping):
        return [f"--{name}={key}={one}" for key, one in value.items()]
    if isinstance(value, str) or not isinstance(value, Sequence | np.ndarray):
        return [f"--{name}={value}"]
    texts = [str(one) for one in value]
    return [f"--{name}={text}" for text in ([SEPARATORS[name].join(texts)] if name in SEPARATORS else texts)]


def command(name: str, *inputs: PathLike, **options: Option) -> Summary:
    """Run any command that ends by itself, and return what `--json` prints. `max_days=2` is `--max-days 2`."""
    words = [word for key, value in options.items() for word in _words(key, value)]
    # After "--", a name that starts with a dash is no option.
    text, said = _core.run([name, "--json", *words, *(["--", *(os.fspath(one) for one in inputs)] if inputs else [])])
    for warning in said:
        warnings.warn(warning, LimnoWarning, stacklevel=2)
    summary: Summary = json.loads(text)
    return summary


@contextmanager
def workspace() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="limno-") as folder:
        try:
            yield Path(folder)
        except ValueError as fault:
            # The folder is gone by the time anyone reads this.
            fault.args = (str(fault).replace(f"{folder}/table.csv", "the table, as CSV").replace(f"{folder}/", ""),)
            raise


def table_file(table: Table, folder: Path, columns: Sequence[Scalar] | None = None) -> PathLike:
    if isinstance(table, str | os.PathLike):
        return table
    if isinstance(table, np.ndarray) and columns is None and table.dtype.names is None:
        raise ValueError("an array needs its columns' names or wavelengths. Give columns=[...]")
    frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(table, columns=columns)
    # A row that is all blank would be passed over, and the rest would shift.
    frame.to_csv(folder / "table.csv", index=False, na_rep="NA")
    return folder / "table.csv"


def model_file(model: Model | PathLike, folder: Path) -> PathLike:
    if not isinstance(model, Model):
        return model
    model.save(folder / "model.json")
    return folder / "model.json"
