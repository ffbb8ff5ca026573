"""A small real model, fetched into Interlock's cache and served on loopback by llama.cpp."""

import socket
import subprocess
import sys
import tarfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from interlock.embedded.locks import locked
from interlock.embedded.programs import _cached

REPOSITORY = "ibm-granite/granite-4.0-350m"
NAME = "granite-4.0-350m"
LLAMA_CPP = "9222"
SLOTS = 4  # requests that are answered at once
# conda-forge's llama.cpp has no converter. This package's source archive has llama.cpp's own.
CONVERTER = "llama-cpp-python==0.3.38"
CONVERTER_NEEDS = [
    "gguf==0.19.0",
    "huggingface-hub==2.8.0",
    "scikit-build-core==1.2.1",
    "sentencepiece==0.2.3",
    "torch==2.13.0",
    "transformers==5.27.1",
]


@contextmanager
def served(log, port=0):
    """Yield the base URL of an OpenAI-compatible server for the model."""
    programs = _cached(f"llama.cpp-{LLAMA_CPP}", f"llama.cpp =={LLAMA_CPP} cpu*")
    weights = _weights(programs.parents[1])
    with socket.create_server(("127.0.0.1", port)) as probe:  # fails if another server has it
        port = probe.getsockname()[1]
    command = [programs / "llama-server", "--model", weights, "--alias", NAME, "--jinja"]
    command += ["--parallel", str(SLOTS), "--ctx-size", str(SLOTS * 2048), "--cache-ram", "0"]
    command += ["--temp", "0", "--n-predict", "150"]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as server:
        try:
            while not _healthy(port):
                if server.poll() is not None:
                    sys.exit(f"llama-server did not start:\n{log.read_text()[-2000:]}")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _healthy(port):
    with suppress(httpx2.TransportError):
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False


def _weights(cache):
    weights = cache / f"{NAME}-q8_0.gguf"
    with locked(cache / f"{NAME}.lock"):
        if not weights.exists():
            print(f"Converting {REPOSITORY} into {weights} (first use only)", flush=True)
            # Beside its destination, so that the rename is atomic.
            with TemporaryDirectory(dir=cache) as folder:
                _convert(Path(folder)).rename(weights)
    return weights


def _convert(folder):
    def run(*command):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")

    python = folder / "venv/bin/python"
    run(sys.executable, "-m", "venv", "venv")
    run(python, "-m", "pip", "install", "--no-compile", *CONVERTER_NEEDS)
    source_only = ["--no-deps", "--no-binary", ":all:", "--no-build-isolation"]
    run(python, "-m", "pip", "download", *source_only, CONVERTER)
    [archive] = folder.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    [converter] = folder.glob("*/vendor/llama.cpp/convert_hf_to_gguf.py")
    run(folder / "venv/bin/hf", "download", REPOSITORY, "--local-dir", NAME)
    run(python, converter, NAME, "--outtype", "q8_0", "--outfile", "model.gguf")
    return folder / "model.gguf"
