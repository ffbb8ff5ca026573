"""Builds the page, and starts the servers, the web app and a worker that comes back if it dies."""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from interlock.embedded import Stack

HERE = Path(__file__).parent


def build(script: Path) -> None:
    if not (HERE / "node_modules").exists():
        if not shutil.which("npm"):
            sys.exit("The page is built with npm. Install Node 20 or later.")
        print("Installing the page's packages, the first time only.", flush=True)
        subprocess.run(["npm", "install", "--silent"], cwd=HERE, check=True)
    options = ["--bundle", "--minify", "--format=esm", "--jsx=automatic", "--log-level=error"]
    esbuild = HERE / "node_modules/.bin/esbuild"
    subprocess.run([esbuild, "page.jsx", *options, f"--outfile={script}"], cwd=HERE, check=True)


def main(port: int) -> None:
    with ExitStack() as exits:
        folder = Path(exits.enter_context(TemporaryDirectory()))
        build(folder / "page.js")
        stack, url = exits.enter_context(Stack(folder / "stack")), f"http://127.0.0.1:{port}"
        env = {k: v for k, v in os.environ.items() if not k.startswith(("INTERLOCK_", "TEMPORAL_"))}
        env |= stack.environ | {"SHOP_URL": f"{url}/shop", "PAGE_JS": str(folder / "page.js")}

        def start(*arguments: str) -> subprocess.Popen:
            command = [sys.executable, "-m", *arguments]
            process = subprocess.Popen(command, env=env, cwd=HERE.parents[1])
            exits.callback(process.wait)
            exits.callback(process.kill)
            return process

        if start("interlock", "migrate").wait():
            sys.exit(1)
        web = start("uvicorn", "examples.chat.server:app", f"--port={port}", "--no-access-log")
        print(f"The chat is at {url}, and Temporal's UI at {stack.ui_url}.", flush=True)
        while True:
            worker = start("interlock", "worker", "examples.chat.agent")
            print(f"To see a turn outlive its worker: kill -9 {worker.pid}", flush=True)
            while worker.poll() is None and web.poll() is None:
                time.sleep(0.2)
            if worker.returncode != -signal.SIGKILL:
                sys.exit("A process has stopped. Its own words are above.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        main(parser.parse_args().port)
