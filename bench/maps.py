"""Time maps, file to file, beside rasterio and scikit-learn. The scene is simulated."""

import tempfile
from pathlib import Path

import map_peer
from common import limno, parser, seconds_and_megabytes, side_by_side
from scene import PARAMETERS, Scene


class Maps:
    def __init__(self, program: Path, scene: Scene, work: Path, repeats: int) -> None:
        self.program, self.scene, self.work, self.repeats = program, scene, work, repeats
        self.image = work / "scene.tif"
        self.megabytes = 0.0
        scene.write(self.image)

    def fit(self, name: str, table: Path, target: str, *options: str) -> Path:
        limno(self.program, "fit", table, "--target", target, "-o", self.work / f"{name}.json", *options)
        return self.work / f"{name}.json"

    def map(self, model: Path, *options: str) -> float:
        output = self.work / "map.tif"
        seconds, megabytes = seconds_and_megabytes(
            self.program, "map", model, self.image, "-o", output, "--quiet", "--force", *options
        )
        self.megabytes = max(self.megabytes, megabytes)
        return seconds

    def beside(self, title: str, model: Path, peer: str, predict: map_peer.Predict) -> None:
        side_by_side(
            f"{title}, seconds:",
            lambda: self.map(model),
            peer,
            lambda: map_peer.seconds_to_map(predict, self.image, self.work / "peer.tif"),
            self.repeats,
        )

    def sampled(self) -> None:
        """With samples on the scene itself, and the default footprint of 1 m."""
        self.scene.write_samples(self.work / "lab.csv")
        table = self.work / "matched.csv"
        limno(self.program, "match", self.image, "--samples", self.work / "lab.csv", "-o", table)
        models = [self.fit(name, table, name) for name in PARAMETERS]
        plain = self.fit("plain", table, "chla", "--set=anchor=off")
        side_by_side(
            "anchored and with a footprint, seconds:",
            lambda: self.map(models[0]),
            "with neither",
            lambda: self.map(plain, "--radius=0"),
            self.repeats,
        )
        project = self.work / "five.toml"
        project.write_text(f'models = {[model.name for model in models]}\n[[flights]]\nimage = "scene.tif"\n')

        def together() -> float:
            with tempfile.TemporaryDirectory(dir=self.work) as uncached:
                return limno(self.program, "run", project, "-o", uncached)

        title = "five such maps in one run, with its report, seconds:"
        side_by_side(title, together, "five single maps", lambda: sum(map(self.map, models)), self.repeats)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--table", type=Path, help="five-band matchups (default: the demo's, simulated)")
    options.add_argument("--target", default="chla")
    options.add_argument("--side", type=int, default=5292, help="in pixels (default: 28 megapixels)")
    rows = ["copy", "stack", "forest", "sampled"]
    options.add_argument("--only", nargs="+", choices=rows, default=rows)
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        if not arguments.table:
            limno(arguments.program, "demo", "-o", work)
        scene = Scene.of(arguments.table or work / "matchups.csv", arguments.target, arguments.side)
        maps = Maps(arguments.program, scene, work, arguments.repeats)
        # Without positions or a footprint, each pixel is predicted alone, as the peer does it.
        table = work / "spectra.csv"
        scene.write_table(table)
        auto = maps.fit("auto", table, "value")
        if "copy" in arguments.only:
            maps.beside("auto, beside reading and writing alone", auto, "copying a band", map_peer.first_band)
        if "stack" in arguments.only:
            maps.beside("auto, with its interval and flags", auto, "the stack", map_peer.stack(scene))
        if "forest" in arguments.only:
            forest = maps.fit("forest", table, "value", "--recipe=forest", "--features=bands")
            maps.beside("a forest of 100 trees on the bands", forest, "scikit-learn", map_peer.forest(scene))
        if "sampled" in arguments.only:
            maps.sampled()
        print(f"the most memory that one map took: {maps.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
