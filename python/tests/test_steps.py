import _thread
import threading
import time

import limno
import numpy as np
import pandas as pd
import pytest
from conftest import BANDS, TRANSFORM, program, spectra
from limno import _core


def test_a_model_and_a_map_are_the_command_lines(tmp_path, survey, model):
    image, cube, samples = survey
    samples.to_csv(tmp_path / "lab.csv", index=False)
    bands = "--bands=450,560,650,730,840"
    program(
        "match",
        image,
        "--samples",
        tmp_path / "lab.csv",
        bands,
        "--crs=EPSG:32647",
        "-o",
        tmp_path / "m.csv",
    )
    program("fit", tmp_path / "m.csv", "--target=chla", "-o", tmp_path / "model.json")
    assert limno.Model.load(tmp_path / "model.json") == model
    assert model.summary["verdict"] == "usable"
    program("map", tmp_path / "model.json", image, bands, "-o", tmp_path / "map.tif")
    layers = limno.map_array(model, cube, bands=BANDS, crs="EPSG:32647", transform=TRANSFORM, limit=10)
    np.testing.assert_array_equal(layers.estimate, _core.read_raster(tmp_path / "map.tif")[0])
    assert layers.flags[0, 0] == 1
    assert layers.lower[900, 900] < layers.estimate[900, 900] < layers.upper[900, 900]


def test_frames_keep_their_index_and_their_blank_rows(model):
    rows = spectra(np.array([0.3, np.nan, 0.6])).T
    frame = pd.DataFrame(rows, columns=BANDS, index=["a", "b", "c"])
    with pytest.warns(limno.LimnoWarning):
        predicted = limno.predict(model, frame).predicted
    np.testing.assert_allclose(predicted[["a", "b", "c"]], 4 * np.exp(2 * np.array([0.3, np.nan, 0.6])), rtol=0.1)
    graded = limno.grade(np.array([[8, 0.9], [1.5, 0.1]]), "gb3838-river", columns=["do", "nh3n"])
    assert list(graded.grade) == [3, 6]


def test_faults_are_ordinary_exceptions(tmp_path, matchups):
    with pytest.raises(ValueError, match='no column "tp"'):
        limno.fit(matchups, "tp")
    with pytest.raises(ValueError, match="--recipy"):
        limno.fit(matchups, "chla", recipy="knn")
    (tmp_path / "file").touch()
    matchups.to_csv(tmp_path / "m.csv")
    with pytest.raises(OSError, match="cannot write"):
        limno.command("fit", tmp_path / "m.csv", target="chla", output=tmp_path / "file" / "model.json")
    with pytest.raises(ValueError, match="command line"):
        limno.command("serve", demo=True)


def test_other_threads_run_meanwhile_and_ctrl_c_stops_the_work(tmp_path, matchups):
    def interrupt_once_started():
        while not list(tmp_path.iterdir()):
            time.sleep(0.01)
        _thread.interrupt_main()

    threading.Thread(target=interrupt_once_started).start()
    with pytest.raises(KeyboardInterrupt):
        limno.command("demo", output=tmp_path / "demo")
    assert not (tmp_path / "demo" / "report.html").exists()
    assert limno.fit(matchups, "chla", recipe="knn").summary["rows"] == 30


def test_labels_and_the_callers_columns_keep_their_form(tmp_path):
    level = np.tile([1.0, 5.0, 9.0], 20) + np.linspace(0, 0.5, 60)
    frame = pd.DataFrame({"ph": level, "code": "007", "when": pd.Timestamp("2025-06-17")})
    for labels in (["None", "1.10", "1.1"], [1, 2, 3]):
        frame["kind"] = labels * 20
        limno.fit(frame, "kind", classify=True, recipe="cart", features=["ph"]).save(tmp_path / "model.json")
        predicted = limno.predict(tmp_path / "model.json", frame)
        assert list(predicted.predicted) == labels * 20
        pd.testing.assert_frame_equal(predicted[frame.columns], frame)


def test_a_saved_model_still_has_its_verdict(tmp_path, model):
    model.save(tmp_path / "model.json")
    assert limno.Model.load(tmp_path / "model.json").summary["verdict"] == model.summary["verdict"]
