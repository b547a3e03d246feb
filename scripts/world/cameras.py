"""The sets of bands that have a prior, and the faults of the cameras that have those bands."""

import numpy as np
from gloria import Array, responses

Windows = list[tuple[int, int]]

GREEN, BLUE, RED = (550, 570), (470, 500), (660, 672)
ANY_BLUE, ANY_GREEN, ANY_RED, ANY_INFRARED = (435, 500), (540, 570), (630, 680), (770, 885)
# Each channel is the mean of a camera's bands within its window, in nm. A camera gets the first set that it fills.
BAND_SETS: dict[str, Windows] = {
    "narrow": [(435, 455), (480, 500), GREEN, (610, 630), (660, 680), (700, 712), (740, 760), (770, 790)],
    "two red edges": [BLUE, GREEN, RED, (700, 712), (735, 760), ANY_INFRARED],
    "red edge at 705 nm": [BLUE, GREEN, RED, (700, 712), ANY_INFRARED],
    "red edge at 717 nm": [BLUE, GREEN, RED, (712, 722), ANY_INFRARED],
    "red edge at 730 nm": [(435, 480), GREEN, (645, 665), (725, 740), ANY_INFRARED],
    "visible and red edge": [BLUE, GREEN, RED, (700, 712)],
    "red edge at 730 nm, no blue": [ANY_GREEN, (645, 665), (725, 740), ANY_INFRARED],
    "visible and infrared": [ANY_BLUE, ANY_GREEN, ANY_RED, ANY_INFRARED],
    "visible": [ANY_BLUE, ANY_GREEN, ANY_RED],
    "green, red and infrared": [ANY_GREEN, ANY_RED, ANY_INFRARED],
}
CAMERAS_IN_SET = 16
# A channel is log(reflectance + SOFTENING), so that noise in dark water is not magnified.
SOFTENING, FLOOR = 0.002, 1e-4


def draw_cameras(spectra: Array, windows: Windows, random: np.random.Generator) -> Array:
    """Returns each spectrum as each of several cameras sees it, indexed by camera, sample and band."""
    low, high = np.array(windows).T
    widest = np.clip(high - low + 12, 15, 60)
    return np.array(
        [spectra @ responses(random.uniform(low, high), random.uniform(10, widest)) for _ in range(CAMERAS_IN_SET)]
    )


def miscalibrate(flights: Array, windows: Windows, random: np.random.Generator) -> Array:
    """Adds the faults of real imagery. `flights` is indexed by flight, sample and band."""
    count, samples, bands = flights.shape
    relative_nm = np.mean(windows, axis=1) / 560

    def uniform() -> Array:
        return random.random((count, 1, 1))

    severity = 2 * uniform()
    reflected_sky = 0.01 * severity * uniform() ** 2 * relative_nm ** (-3 * uniform())
    haze = 0.07 * (uniform() < 0.1) * uniform() * relative_nm ** (-3 * uniform())
    overcorrection = 0.0005 * uniform()
    log_gains = (
        0.11 * severity * random.standard_normal((count, 1, bands))
        + 0.15 * random.standard_normal((count, 1, 1))
        + 0.04 * random.standard_normal((count, samples, 1))
        + 0.01 * random.standard_normal(flights.shape)
    )
    ripples = 0.0006 * uniform() * random.standard_normal((count, samples, 1))
    return np.asarray((flights + reflected_sky + haze - overcorrection) * np.exp(log_gains) + ripples)


def channels_of(reflectance: Array) -> Array:
    return np.log(np.maximum(reflectance, FLOOR) + SOFTENING)
