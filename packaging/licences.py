"""Usage: licences.py PREFIX LIB OUT. Lists the packages that the archive's files come from, with their licences."""

import json
import shutil
import sys
from pathlib import Path

prefix, libraries, out = map(Path, sys.argv[1:])
bundled = {f"lib/{path.relative_to(libraries)}" for path in libraries.rglob("*")}
bundled |= {"fonts/Ubuntu-R.ttf", "ssl/cacert.pem"}
headers_only = {"cli11", "eigen", "indicators", "inja", "libboost-headers", "nlohmann_json", "tomlplusplus"}
lines = []
for record in sorted((prefix / "conda-meta").glob("*.json")):
    package = json.loads(record.read_text())
    if package["name"] in headers_only or bundled.intersection(package["files"]):
        lines.append(f"{package['name']} {package['version']}, as built by conda-forge: {package.get('license')}\n")
        texts = Path(package.get("extracted_package_dir", prefix), "info", "licenses")
        if texts.is_dir():
            shutil.copytree(texts, out / package["name"])
(out / "packages.txt").write_text("".join(lines))
