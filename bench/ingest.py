"""Time `limno serve` beside InfluxDB 1, on loopback, taking simulated readings of five values."""

import http.client
import random
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from common import figure, parser, side_by_side, timed

STATIONS, MINUTES, SENDERS, LINES_IN_POST = 1000, 500, 2, 5000
FIELDS = {"ph": (7.6, 0.03), "do": (8.2, 0.1), "codmn": (3.8, 0.1), "nh3n": (0.32, 0.01), "tp": (0.07, 0.002)}
INFLUXDB = """reporting-enabled = false
bind-address = "127.0.0.1:{backup_port}"
meta = {{ dir = "meta" }}
data = {{ dir = "data", wal-dir = "wal" }}
http = {{ bind-address = "127.0.0.1:{port}", log-enabled = false }}
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def posts(first_second: int, is_shuffled: bool = False) -> list[list[bytes]]:
    """For each sender, the bodies that hold its own stations' readings in order of time, or else any readings."""
    typical, deviation = zip(*FIELDS.values(), strict=True)
    values = np.random.default_rng(first_second).normal(typical, deviation, (MINUTES * STATIONS, len(FIELDS)))
    form = "water,station=s%d " + ",".join(f"{name}=%.3g" for name in FIELDS) + " %d"
    lines = [form % (n % STATIONS, *row, first_second + n // STATIONS * 60) for n, row in enumerate(values.tolist())]
    if is_shuffled:
        random.Random(0).shuffle(lines)
    shares = [lines[sender::SENDERS] for sender in range(SENDERS)]
    return [
        ["\n".join(own[at : at + LINES_IN_POST]).encode() for at in range(0, len(own), LINES_IN_POST)] for own in shares
    ]


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    def ask(self, path: str, bodies: Sequence[bytes | None] = (None,)) -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            for body in bodies:
                connection.request("GET" if body is None else "POST", path, body)
                reply = connection.getresponse()
                text = reply.read()
                if reply.status >= 300:
                    raise SystemExit(f"{path}: {reply.status} {text[:200]!r}")

    def readings_a_second(self, bodies: list[list[bytes]]) -> float:
        with ThreadPoolExecutor(SENDERS) as senders:
            send = partial(self.ask, "/write?db=water&precision=s")
            return MINUTES * STATIONS / timed(lambda: list(senders.map(send, bodies)))

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def serving(program: Path | None, settings: str = "") -> Iterator[Server]:
    """limno, or without a program InfluxDB, on a new store."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "influxdb.conf").write_text(INFLUXDB.format(port=port, backup_port=free_port()))
        Path(folder, "limno.toml").write_text(settings)
        ours = [str(program), "serve", "--db=water.db", "--config=limno.toml", f"--listen=127.0.0.1:{port}"]
        command = ours if program else ["influxd", "-config", "influxdb.conf"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                time.sleep(2)
                server = Server(port, process.pid)
                server.ask("/query?q=CREATE+DATABASE+water", [b""])
                yield server
            finally:
                process.terminate()


def beside_influxdb(program: Path, repeats: int, is_shuffled: bool) -> None:
    bodies = posts(int(time.time()) - 60 * MINUTES, is_shuffled)
    peaks: dict[Path | None, float] = {}

    def rate(which: Path | None) -> float:
        with serving(which) as server:
            found = server.readings_a_second(bodies)
            peaks[which] = max(peaks.get(which, 0), server.megabytes())
            return found

    order = "shuffled" if is_shuffled else "in order"
    title = f"{MINUTES * STATIONS:,} readings from {STATIONS:,} stations, {order}, readings a second:"
    side_by_side(title, partial(rate, program), "InfluxDB", partial(rate, None), repeats, rate=True)
    print(f"  peak memory: limno {peaks[program]:.0f} MB, InfluxDB {peaks[None]:.0f} MB")


def as_the_store_grows(program: Path, rounds: int = 10) -> None:
    start = int(time.time()) - 60 * MINUTES * rounds
    with serving(program) as server:
        rates = [server.readings_a_second(posts(start + 60 * MINUTES * done)) for done in range(rounds)]
        print(f"up to {rounds * MINUTES * STATIONS:,} stored, in {server.megabytes():.0f} MB:")
        print(f"  readings a second: {figure(rates[0])} at first, {figure(rates[-1])} at last")
        for path in ("/api/stations", "/api/alerts", "/api/history?station=s500&parameter=do&from=2000-01-01"):
            seconds = statistics.median(timed(partial(server.ask, path)) for _ in range(5))
            print(f"  {path}: {figure(1000 * seconds)} ms")


def main() -> None:
    arguments = parser(__doc__, repeats=5).parse_args()
    if shutil.which("influxd"):
        for is_shuffled in (False, True):
            beside_influxdb(arguments.program, arguments.repeats, is_shuffled)
    else:
        print("influxd is not on the path, so there is no peer")
    as_the_store_grows(arguments.program)


if __name__ == "__main__":
    main()
