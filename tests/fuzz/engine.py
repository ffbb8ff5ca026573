"""One target under libFuzzer, which takes the arguments after the target's name."""

import importlib
import sys

import atheris

with atheris.instrument_imports(include=["interlock"]):
    target = importlib.import_module(f"tests.fuzz.{sys.argv.pop(1)}")

atheris.Setup(sys.argv, lambda data: target.check(atheris.FuzzedDataProvider(data)))
atheris.Fuzz()
