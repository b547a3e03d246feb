import os
import signal

import limno
import limno.dask
import pytest
from conftest import BANDS
from distributed import Client, LocalCluster, SchedulerPlugin


class Killer(SchedulerPlugin):
    """Kills a worker that has work in hand, once three parts are done."""

    def __init__(self, scheduler, pids):
        self.scheduler, self.pids, self.done, self.lost = scheduler, pids, 0, 0

    def transition(self, key, start, finish, *args, **kwargs):
        self.done += finish == "memory"
        if finish == "memory" and self.done == 3:
            busiest = max(self.scheduler.workers.values(), key=lambda worker: len(worker.processing))
            os.kill(self.pids[busiest.address], signal.SIGKILL)

    def remove_worker(self, *args, **kwargs):
        self.lost += 1


def test_a_map_from_two_workers_one_of_them_killed_is_the_single_process_map(tmp_path, survey, model):
    options = {"bands": BANDS, "limit": 10}
    single = limno.map(model, survey[0], tmp_path / "single" / "chla.tif", **options)
    assert single["anchored"]
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        killer = Killer(cluster.scheduler, client.run(os.getpid))
        cluster.scheduler.add_plugin(killer)
        limno.dask.map(client, model, survey[0], tmp_path / "shared" / "chla.tif", parts=11, **options)
        assert killer.lost == 1
        limno.dask.map(client, model, survey[0], tmp_path / "usual" / "chla.tif", **options)
        outcomes = limno.dask.map_flights(
            client, model, {survey[0]: tmp_path / "whole" / "chla.tif", "absent.tif": tmp_path / "none.tif"}, **options
        )
    assert isinstance(outcomes["absent.tif"], ValueError)
    for folder in ("shared", "usual", "whole"):
        assert sorted(os.listdir(tmp_path / folder)) == sorted(os.listdir(tmp_path / "single"))
        for path in (tmp_path / "single").iterdir():
            assert (tmp_path / folder / path.name).read_bytes() == path.read_bytes()


def test_parts_of_another_map_or_too_few_are_refused(tmp_path, survey, model):
    limno.map(model, survey[0], tmp_path / "1.part", bands=BANDS, part="1/2")
    with pytest.raises(ValueError, match="in none of the parts"):
        limno.map(model, survey[0], tmp_path / "map.tif", bands=BANDS, join=[tmp_path / "1.part"])
    with pytest.raises(ValueError, match="not a part of this map"):
        limno.map(model, survey[0], tmp_path / "map.tif", bands=BANDS, join=[tmp_path / "1.part"], extrapolate=True)
    assert os.listdir(tmp_path) == ["1.part"]
