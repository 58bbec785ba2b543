"""The web service, as programs see it. browser/ has the tests of the pages in Chromium."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

import pytest

from serving import serving
from weather_files import known_stations

LONG_REPLY = "GET /api/scan?prefix= HTTP/1.1\r\nHost: localhost\r\n\r\n"


def load_sample(isobar, *args):
    (isobar.root.parent / "sample.csv").write_text(isobar("sample", *args))
    isobar("load", "sample.csv")


@pytest.fixture(scope="module")
def loaded(new_isobar):
    isobar = new_isobar()
    isobar("load", "-", stdin=known_stations())
    load_sample(isobar, "--stations", "1", "--years", "30")
    return isobar


@pytest.fixture(scope="module")
def server(loaded):
    with serving(loaded, "--allow-host", "weather.test") as running:
        yield running


@pytest.fixture(scope="module")
def station(loaded):
    """The id of the station with thirty years."""
    return max(loaded.json("stations", "--details")["rows"], key=lambda row: row["observations"])[
        "station"
    ]


@pytest.mark.parametrize("output", ["csv", "json"])
def test_the_api_answers_as_the_commands_do(loaded, server, station, output):
    for path, line in {
        f"query?station={station}": f"query {station}",
        "query?station=007&station=0070&by=month&from=": "query 007 0070 --by month",
        "stations?text=s%C3%A3o+paulo&details": "stations são paulo --details",
        "get?key=007%232000-01": "get 007#2000-01",
        f"trend?station={station}": f"trend {station}",
        f"forecast?station={station}&vars=max_temp": f"forecast {station} --vars max_temp",
    }.items():
        reply = server.get(f"/api/{path}&output={output}")
        assert output in reply.headers["Content-Type"]
        assert reply.text == loaded(*line.split(), "--output", output)


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("query", 400, "station is missing"),
        ("query?station=007&form=1990", 400, "unknown parameter 'form'; did you mean from?"),
        ("query?station=007&from=soon", 400, "from: 'soon' is not a time"),
        ("query?station=007&by=week", 400, "by must be one of"),
        ("query?station=007%00", 400, "station holds a zero byte"),
        ("query?station=007&root=elsewhere", 400, "unknown parameter 'root'"),
        ("query?station=007&output=netcdf", 400, "output must be one of"),
        ("forecast?series=sample.csv", 400, "series is for the command line only"),
        ("forecast?all", 400, "all is for the command line only"),
        ("query?station=008", 404, "unknown station '008'; did you mean 007"),
        ("load?path=sample.csv", 404, "nothing at /api/load"),
        ("windrose?station=007", 422, "no wind directions"),
    ],
)
def test_errors_name_their_cause(server, path, status, message):
    reply = server.request(f"/api/{path}")
    assert reply.status == status
    assert message in reply.json()["error"]


def test_openapi_describes_every_operation_but_no_local_parameter(server):
    paths = server.get("/api/openapi.json").json()["paths"]
    assert {"/api/query", "/api/stations", "/api/normals", "/api/forecast"} <= set(paths)
    forecast = {each["name"]: each for each in paths["/api/forecast"]["get"]["parameters"]}
    assert forecast["months"]["schema"]["default"] == 12
    assert "series" not in forecast


def test_health_and_metrics(loaded):
    with serving(loaded) as server:
        assert server.get("/healthz").text == "ok\n"
        server.request("/api/query")
        expected = 'isobar_http_requests_total{route="/api/query",status="4xx"} 1\n'
        # A request is counted just after its reply has been sent.
        assert any(expected in server.get("/metrics").text for _ in range(100))


def test_it_is_local_and_read_only(server):
    assert server.url.startswith("http://127.0.0.1:")
    for host, status in {
        "localhost:1": 200,
        "[::1]:80": 200,
        "Weather.test": 200,
        "other.test": 403,
        "localhost.other.test": 403,
        "127.0.0.1.other.test:80": 403,
    }.items():
        assert server.request("/healthz", headers={"Host": host}).status == status
    for method in ["POST", "PUT", "DELETE"]:
        assert server.request("/api/query?station=007", method).status == 405


def test_oversized_requests_are_refused(server):
    assert server.request("/?text=" + "x" * 40000).status == 414
    assert server.request("/", "POST", headers={"Content-Length": str(1 << 40)}).status == 413
    assert server.request("/", "POST", body=iter([b"chunked"])).status == 413


def test_names_stay_text(server):
    for page in ["/?text=", "/station?station=", "/history?station=", "/trend?station="]:
        for wanted in ["%3Cscript%3E", "%22%3E%3Cscript%3Ealert"]:
            reply = server.request(page + wanted)
            assert "&lt;script&gt;" in reply.text
            assert "<script>" not in reply.text
            assert "default-src 'self'" in reply.headers["Content-Security-Policy"]
    assert '\n"\'=1+1",' in server.get("/api/query?station=%3D1%2B1&output=csv").text


def test_stalled_clients_cost_little_and_delay_nobody(loaded):
    with serving(loaded) as server, ExitStack() as clients:
        assert len(server.get("/api/scan?prefix=").text) > 16 << 20
        before = server.heap_mib()
        for _ in range(8):
            clients.enter_context(server.send("GET /healthz HTTP/1.1\r\nHo"))
            assert clients.enter_context(server.send(LONG_REPLY)).recv(12) == b"HTTP/1.1 200"
        assert len(server.get("/api/query?station=007&by=year").json()["rows"]) == 2
        server.get("/")
        assert server.heap_mib() - before < 64  # the replies together are over 128 MiB


def test_sigterm_lets_a_download_finish_and_cuts_a_stalled_one(loaded):
    with serving(loaded) as server, server.send(LONG_REPLY) as stalled:
        with server.send("GET /api/scan?prefix=0 HTTP/1.1\r\nHost: localhost\r\n\r\n") as reader:
            assert stalled.recv(12) == reader.recv(12) == b"HTTP/1.1 200"
            server.process.terminate()
            assert reader.makefile("rb").read().endswith(b"]}\n\r\n0\r\n\r\n")
        assert server.process.wait(20) == 0
        assert not stalled.makefile("rb").read().endswith(b"\r\n0\r\n\r\n")


def test_many_requests_that_arrive_together_are_all_answered(loaded):
    request = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
    with serving(loaded) as server, ExitStack() as clients:
        waiting = [clients.enter_context(server.send("")) for _ in range(256)]
        time.sleep(0.3)
        server.process.send_signal(signal.SIGSTOP)
        time.sleep(0.05)
        for client in waiting:
            client.settimeout(5)
            client.sendall(request)
        server.process.send_signal(signal.SIGCONT)
        assert {client.recv(12) for client in waiting} == {b"HTTP/1.1 200"}


def test_a_flood_of_forecasts_is_bounded(loaded, station):
    path = f"/api/forecast?station={station}&vars=max_temp&auto"
    request = f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n"
    with serving(loaded) as server, ExitStack() as clients:
        flood = [clients.enter_context(server.send(request)) for _ in range(400)]
        server.get("/api/query?station=007")
        assert any(client.recv(12) == b"HTTP/1.1 503" for client in reversed(flood))


def test_two_servers_see_each_load_whole_and_without_a_restart(isobar):
    done = Event()

    def watch(server):
        seen = set()
        while not done.wait(0.002):
            seen.add(
                len(server.get("/api/stations?vars=precipitation&min-complete=1").json()["rows"])
            )
        return seen

    with serving(isobar) as first, serving(isobar) as second, ThreadPoolExecutor() as pool:
        assert "isobar load" in first.get("/").text
        watchers = [pool.submit(watch, server) for server in (first, second)]
        try:
            isobar("load", "-", stdin=known_stations())
            load_sample(isobar, "--stations", "6", "--years", "3")
            time.sleep(0.05)
        finally:
            done.set()
        for server, watcher in zip((first, second), watchers, strict=True):
            assert watcher.result() <= {0, 4, 10}
            assert len(server.get("/api/stations").json()["rows"]) == 10


def test_a_taken_port_is_explained(loaded, server):
    assert "choose another port" in loaded.fails("serve", "--port", server.port)
