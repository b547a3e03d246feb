"""Time `limno serve` under many small clients, beside InfluxDB 1, and behind Mosquitto. All readings are simulated."""

import asyncio
import shutil
import subprocess
import tempfile
import time
import urllib.request
from functools import partial
from pathlib import Path

from common import figure, parser, side_by_side
from ingest import Server, free_port, serving

ONLOOKERS, MESSAGES_A_SECOND, MQTT_SECONDS = 200, 5000, 60
START = int(time.time()) - 30 * 86400


def reading(station: int, step: int) -> str:
    values = f"ph=7.{step % 5},do=8.{step % 7},codmn=3.{step % 3},nh3n=0.2{step % 4},tp=0.05{step % 6}"
    return f"water,station=s{station} {values} {START + 60 * step}"


async def sensor(port: int, station: int, posts: int, pause: float) -> float:
    """Returns its longest wait."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    longest = 0.0
    for step in range(posts):
        body, began = reading(station, step), time.perf_counter()
        head = f"POST /write?db=water&precision=s HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        writer.write((head + body).encode())
        if not (reply := await reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 204"):
            raise SystemExit(reply.decode())
        longest = max(longest, time.perf_counter() - began)
        await asyncio.sleep(pause)
    writer.close()
    return longest


async def dashboard(port: int, waits: list[float]) -> None:
    """Asks for every station, as the page does when all of them have changed."""
    while True:
        began = time.perf_counter()
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"GET /api/stations HTTP/1.0\r\n\r\n")
        while await reader.read(1 << 20):
            pass
        writer.close()
        waits.append(time.perf_counter() - began)
        await asyncio.sleep(3)


async def slow_client(port: int) -> None:
    while True:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"POST /write HTTP/1.1\r\nX-Slow: ")
        while not reader.at_eof() and not writer.is_closing():
            writer.write(b"a")
            await asyncio.sleep(1)
        writer.close()


async def crowd(port: int, sensors: int, posts: int, pause: float, onlookers: int = 0) -> tuple[float, float]:
    """The longest wait of a sensor, and of a dashboard."""
    waits = [0.0]
    others = [asyncio.create_task(one) for _ in range(onlookers) for one in (dashboard(port, waits), slow_client(port))]
    longest = max(await asyncio.gather(*(sensor(port, station, posts, pause) for station in range(sensors))))
    for other in others:
        other.cancel()
    return longest, max(waits)


def single_readings_a_second(program: Path | None) -> float:
    with serving(program) as server:
        began = time.perf_counter()
        asyncio.run(crowd(server.port, 64, 400, 0))
        return 64 * 400 / (time.perf_counter() - began)


def once_a_second(program: Path) -> None:
    for onlookers in (0, ONLOOKERS):
        with serving(program) as server:
            wait, page_wait = asyncio.run(crowd(server.port, 2000, 20, 1, onlookers))
            print(f"2,000 sensors that post once a second, beside {onlookers} dashboards and {onlookers} slow clients:")
            print(f"  longest wait {figure(wait)} s ({figure(page_wait)} s for a page), {server.megabytes():.0f} MB")


def stored(server: Server) -> int:
    with urllib.request.urlopen(f"http://127.0.0.1:{server.port}/metrics") as reply:
        return int(reply.read().split(b"\nlimno_readings_stored_total ")[1].split()[0])


def publish_steadily(port: int) -> float:
    """Returns how long it took."""
    command = ["mosquitto_pub", "-h", "127.0.0.1", "-p", str(port), "-q", "1", "-t", "water", "-l"]
    began, at_once = time.perf_counter(), 100
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as publisher:
        assert publisher.stdin
        for first in range(0, MESSAGES_A_SECOND * MQTT_SECONDS, at_once):
            time.sleep(max(0.0, began + first / MESSAGES_A_SECOND - time.perf_counter()))
            publisher.stdin.writelines(reading(n % 2000, n // 2000) + "\n" for n in range(first, first + at_once))
            publisher.stdin.flush()
    return time.perf_counter() - began


def over_mqtt(program: Path) -> None:
    port = free_port()
    with tempfile.NamedTemporaryFile("w") as settings:
        settings.write(f"listener {port} 127.0.0.1\nallow_anonymous true\n")
        settings.flush()
        with subprocess.Popen(["mosquitto", "-c", settings.name], stderr=subprocess.DEVNULL) as broker:
            try:
                with serving(program, f'[mqtt]\nhost = "127.0.0.1"\nport = {port}\ntopics = ["water"]') as server:
                    seconds = publish_steadily(port)
                    time.sleep(2)
                    print(f"{MESSAGES_A_SECOND * MQTT_SECONDS:,} messages through Mosquitto in {seconds:.0f} s:")
                    print(f"  {stored(server):,} stored; {server.megabytes():.0f} MB")
            finally:
                broker.terminate()


def main() -> None:
    arguments = parser(__doc__, repeats=5).parse_args()
    if shutil.which("influxd"):
        ours, theirs = (partial(single_readings_a_second, which) for which in (arguments.program, None))
        side_by_side(
            "64 sensors, one reading in each post, readings a second:",
            ours,
            "InfluxDB",
            theirs,
            arguments.repeats,
            rate=True,
        )
    once_a_second(arguments.program)
    over_mqtt(arguments.program)


if __name__ == "__main__":
    main()
