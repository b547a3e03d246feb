import _thread
import inspect
import os
import pickle
import re
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import limno
import pytest
from conftest import BANDS


def test_faults_are_ordinary_exceptions(tmp_path, matchups):
    with pytest.raises(ValueError, match='no column "tp"'):
        limno.fit(matchups, "tp")
    with pytest.raises(ValueError, match="Did you mean recipe"):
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


def test_the_signatures_have_the_command_lines_options():
    for function in (limno.match, limno.fit, limno.predict, limno.map, limno.grade):
        words = [os.environ["LIMNO_PROGRAM"], function.__name__, "--help"]
        flags = set(re.findall(r"--([a-z-]+)", subprocess.run(words, capture_output=True, text=True).stdout))
        keywords = {name.rstrip("_").replace("_", "-") for name in inspect.signature(function).parameters}
        assert len(flags) > 10 and flags - keywords <= {"help", "json", "output"}
    assert "(3)" in limno.match.__doc__


def test_a_fault_has_its_code_place_and_keyword(survey):
    with pytest.raises(limno.LimnoError) as caught:
        limno.match(survey[0], survey[2], crs="EPSG:32647")
    fault = pickle.loads(pickle.dumps(caught.value))
    assert (fault.code, fault.place, fault.option) == ("unknown_bands", str(survey[0]), "bands")
    assert 'bands="450,560' in fault.cause and "--" not in fault.cause
    with pytest.raises(ValueError, match="max_days=... must be a whole number from 0 to 3650"):
        limno.match(survey[0], survey[2], bands=BANDS, max_days=-1)


def test_warnings_come_even_if_the_call_fails(matchups):
    few = matchups.iloc[:8].assign(id=["Mean", *"abcdefg"])
    with pytest.warns(limno.LimnoWarning) as warned, pytest.raises(ValueError, match="too few"):
        limno.fit(few, "chla", recipe="knn")
    assert (warned[0].message.code, warned[0].filename) == ("skipped_row", __file__)


def test_one_call_is_stopped_while_another_finishes(tmp_path, matchups):
    stop, seen = threading.Event(), []

    def note(step, done):
        seen.append((step, done))
        stop.set()

    with ThreadPoolExecutor() as pool:
        demo = pool.submit(limno.command, "demo", output=tmp_path / "demo", stop=stop)
        fitted = pool.submit(limno.fit, matchups, "chla", progress=note)
        assert isinstance(demo.exception(), InterruptedError)
        assert fitted.result().summary["verdict"] == "usable"
    assert seen[-1] == ("Fitting chla", 1) and seen == sorted(seen)
    assert not (tmp_path / "demo" / "report.html").exists()


def test_another_build_of_the_module_does_not_use_this_ones_cache(tmp_path, survey):
    survey[2].to_csv(tmp_path / "lab.csv", index=False)
    (tmp_path / "p.toml").write_text(
        f"samples='lab.csv'\ncrs='EPSG:32647'\ntargets='chla'\nrecipe='knn'\n[[flights]]\nimage='{survey[0]}'\nbands={BANDS}"
    )
    shutil.copytree(Path(limno.__file__).parent, tmp_path / "limno")

    def models_fitted():
        code = "import limno; print(limno.command('run', 'p.toml', output='out', quiet=True)['fitted'])"
        return int(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path))

    assert [models_fitted(), models_fitted()] == [1, 0]
    module = next((tmp_path / "limno").glob("_core*.so"))
    content = bytearray(module.read_bytes())
    # The linker's hash follows the header of its note.
    content[content.index(b"\x03\0\0\0GNU\0") + 8] ^= 1
    module.write_bytes(content)
    assert models_fitted() == 1
