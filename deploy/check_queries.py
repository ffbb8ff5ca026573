"""Run every query of the dashboard and the alert rules on a Prometheus that scrapes the demo.

It fails if one has no data after the demo, or has data before it. `prometheus` must be on PATH.
"""

import json
import math
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx2

HERE = Path(__file__).resolve().parent
VARIABLES = {"$agent": "refunds", "$__rate_interval": "15m", "$__range": "1h"}


def main() -> int:
    web, worker = free_address(), free_address()
    with (
        tempfile.TemporaryDirectory() as name,
        httpx2.Client(base_url=f"http://{web}", trust_env=False, timeout=30) as http,
    ):
        folder = Path(name)
        scrape = {"job_name": "interlock", "static_configs": [{"targets": [worker]}]}
        config = {
            "global": {"scrape_interval": "1s"},
            "rule_files": [str(HERE / "alerts.yaml")],
            "scrape_configs": [scrape],
        }
        (folder / "prometheus.yml").write_text(json.dumps(config))
        with running(
            [
                "prometheus",
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                f"--web.listen-address={web}",
            ],
            folder,
        ) as wait:
            wait(lambda log: http.get("/-/ready").is_success)
            queries = dict([*of_the_dashboard(), *of_the_rules(http)])
            vacuous = {name for name, query in queries.items() if series(http, query)}
            demo = [sys.executable, "-m", "interlock", "demo", "--keep", "--listen", worker]
            with running(demo, folder) as wait:
                wait(lambda log: "The servers are still up" in log)
                time.sleep(10)  # for the last counts to be made and scraped
                found = {name: series(http, query) for name, query in queries.items()}

    for name, count in found.items():
        print(f"{'ALWAYS' if name in vacuous else count or 'NO DATA':>7}  {name}")
    good = [name for name, count in found.items() if count and name not in vacuous]
    print(f"{len(good)} of {len(found)} queries return data, and none without the demo.")
    return len(good) != len(found)


def of_the_dashboard() -> Iterator[tuple[str, str]]:
    dashboard = json.loads((HERE / "grafana/dashboard.json").read_text())
    for variable in dashboard["templating"]["list"]:
        if variable["type"] == "query":
            query = re.sub(r"label_values\((.+), (\w+)\)", r'\1{\2!=""}', variable["query"])
            yield f"variable {variable['name']}", query
    for panel in dashboard["panels"]:
        for target in panel.get("targets", ()):
            query = re.sub(r"\$\w+", lambda found: VARIABLES[found[0]], target["expr"])
            yield f"panel {panel['id']}{target['refId']}: {panel['title']}", query


def of_the_rules(http: httpx2.Client) -> Iterator[tuple[str, str]]:
    """What each rule watches. With its threshold, a rule has data only when it fires."""
    for group in data(http, "rules")["groups"]:
        for rule in group["rules"]:
            query = re.sub(r"^absent(?=\()| > [\d.]+$", "", rule["query"])
            yield f"alert {rule['name']}", query


def series(http: httpx2.Client, query: str) -> int:
    found = data(http, "query", query=query)["result"]
    return sum(math.isfinite(float(each["value"][1])) for each in found)


def data(http: httpx2.Client, path: str, **parameters: str) -> Any:
    answer = http.get(f"/api/v1/{path}", params=parameters).json()
    if answer["status"] != "success":
        sys.exit(f"Prometheus refuses {parameters}: {answer['error']}")
    return answer["data"]


@contextmanager
def running(command: list[str], folder: Path) -> Iterator[Callable[[Callable[[str], bool]], None]]:
    """Yield a function that waits for a condition, which is given the program's output."""
    with tempfile.NamedTemporaryFile(dir=folder) as log:

        def wait(condition: Callable[[str], bool]) -> None:
            give_up = time.monotonic() + 600
            while process.poll() is None and time.monotonic() < give_up:
                with suppress(httpx2.TransportError):
                    if condition(Path(log.name).read_text()):
                        return
                time.sleep(0.5)
            sys.exit(f"{' '.join(command)} did not get ready:\n{Path(log.name).read_text()}")

        with subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process:
            try:
                yield wait
            finally:
                process.terminate()


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"127.0.0.1:{server.getsockname()[1]}"


if __name__ == "__main__":
    sys.exit(main())
