"""Time a mosaic of raw MicaSense frames, beside the usual Python way: each frame placed as a whole, and averaged."""

import re
import struct
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import rasterio
from common import parser, seconds_and_megabytes, side_by_side, timed
from numpy.typing import NDArray

Cells = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]]
BLOCK = 16
METRES_IN_DEGREE = 111_000


def lay_out_card(frames: Path, card: Path, copies: int) -> None:
    """Copies the flight side by side, each two seconds of longitude further on and with capture ids of its own."""
    for path in sorted(frames.glob("IMG_*.tif")):
        with rasterio.open(path) as frame:
            degrees = numbers(frame.tags(ns="EXIF")["EXIF_GPSLongitude"])[0]
        content = bytearray(path.read_bytes())
        places = (content.find(struct.pack("<II", int(degrees) * unit, unit)) for unit in (10**7, 1))
        seconds_at = max(places) + 16
        numerator, denominator = struct.unpack_from("<II", content, seconds_at)
        id_at = content.index(b"CaptureId>") + len(b"CaptureId>")
        for copy in range(copies):
            struct.pack_into("<II", content, seconds_at, int((numerator / denominator + 2 * copy) * 1e6), 10**6)
            content[id_at : id_at + 3] = b"%03d" % copy
            (card / f"IMG_{copy:03}{path.name[4:]}").write_bytes(content)


def numbers(text: str) -> list[float]:
    return [float(word) for word in re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", text)]


def reflectance_of(path: Path) -> tuple[NDArray[np.float32], dict[str, str]]:
    warnings.simplefilter("ignore")
    with rasterio.open(path) as frame:
        counts, exif = frame.read(1), frame.tags(ns="EXIF")
    tail = path.read_bytes()[-20_000:].decode("latin-1")

    def tag(name: str) -> list[float]:
        return numbers(tail.partition(f":{name}>")[2].partition(f":{name}>")[0])

    rows, columns = np.indices(counts.shape, dtype=np.float32)
    x, y = tag("VignettingCenter")
    vignette = np.polynomial.polynomial.polyval(np.hypot(columns - x, rows - y), [1, *tag("VignettingPolynomial")])
    scale, by_exposure, by_row = tag("RadiometricCalibration")
    exposure = numbers(exif["EXIF_ExposureTime"])[0]
    gain = scale / (655.36 * float(exif["EXIF_ISOSpeed"]) * exposure)
    radiance = (counts - 4800.0) * gain / (vignette * (1 + rows * (by_exposure / exposure - by_row)))
    return (100 * np.pi * radiance / tag("HorizontalIrradiance")[0]).astype(np.float32), exif


def cells_of(first: Path) -> Cells:
    """The metre cells of one capture. It spares itself the lens, the bands' alignment and the heading."""
    bands, tags = zip(*(reflectance_of(path) for path in sorted(first.parent.glob(f"{first.stem[:-1]}*"))), strict=True)
    image = np.array(bands)
    image[:, image[3] > 0.03] = np.nan
    count, height, width = image.shape
    means = np.nanmean(image.reshape(count, height // BLOCK, BLOCK, width // BLOCK, BLOCK), axis=(2, 4))
    north, east = (
        int(np.dot(numbers(tags[0][f"EXIF_GPS{name}"]), [1, 1 / 60, 1 / 3600]) * METRES_IN_DEGREE)
        for name in ("Latitude", "Longitude")
    )
    rows, columns = np.indices(means.shape[1:])
    return rows + north, columns + east, means


def python_mosaic(card: Path) -> NDArray[np.float64]:
    with ProcessPoolExecutor() as pool:
        captures = list(pool.map(cells_of, sorted(card.glob("IMG_*_1.tif"))))
    rows, columns, values = (np.concatenate(part, axis=-1) for part in zip(*captures, strict=True))
    cells = ((rows - rows.min()) * (np.ptp(columns) + 1) + columns - columns.min()).ravel()
    sums = np.array([np.bincount(cells, np.nan_to_num(band).ravel()) for band in values])
    return np.asarray(sums / np.maximum(1, np.bincount(cells, np.isfinite(values[0]).ravel())))


def main() -> None:
    options = parser(__doc__)
    options.add_argument(
        "--frames", type=Path, required=True, help="a folder with one flight of a RedEdge with a DLS 2"
    )
    options.add_argument("--water-level", type=float, required=True)
    options.add_argument("--copies", type=int, default=30, help="of the flight, side by side (default: 30)")
    arguments = options.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name:
        card = Path(name) / "card"
        card.mkdir()
        lay_out_card(arguments.frames, card, arguments.copies)
        command = ["mosaic", card, "--water-level", arguments.water_level, "-o", Path(name) / "mosaic.tif", "--quiet"]
        megabytes: list[float] = []

        def ours() -> float:
            seconds, used = seconds_and_megabytes(arguments.program, *command)
            megabytes.append(used)
            return seconds

        title = f"a mosaic of {len(list(card.glob('IMG_*_1.tif')))} captures, seconds:"
        side_by_side(title, ours, "numpy", lambda: timed(lambda: python_mosaic(card)), arguments.repeats)
        print(f"the most memory that limno took: {max(megabytes):.0f} MB")


if __name__ == "__main__":
    main()
