"""What the targets share: making choices from the fuzzer's bytes, and the released code."""

import subprocess
import sys
from pathlib import Path
from types import ModuleType

RELEASE = "037126a"


def pick(data, options):
    return options[data.ConsumeIntInRange(0, len(options) - 1)]


def several(data, make, most=3):
    return [make() for _ in range(data.ConsumeIntInRange(0, most))]


def released(path):
    source = subprocess.check_output(
        ["git", "show", f"{RELEASE}:{path}"], cwd=Path(__file__).parent
    )
    source = source.replace(
        b"core.transcript import Fact", b"core.transcript import VerifiedResult as Fact"
    )
    source = source.replace(b"interlock.core.errors", b"interlock.errors")
    source = source.replace(b"interlock.core.", b"interlock.contracts.")
    module = sys.modules[f"released:{path}"] = ModuleType(f"released:{path}")
    exec(compile(source, module.__name__, "exec"), vars(module))
    return module
