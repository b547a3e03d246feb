"""Water-quality maps with honest errors. Each function is the command of its name."""

from limno._command import LimnoWarning, Model, command
from limno._core import version as __version__
from limno._steps import Layers, fit, grade, map, map_array, match, predict

__all__ = [
    "Layers",
    "LimnoWarning",
    "Model",
    "__version__",
    "command",
    "fit",
    "grade",
    "map",
    "map_array",
    "match",
    "predict",
]
