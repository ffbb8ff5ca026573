"""`make test-install`: install Interlock as users do, outside the checkout, and use it.

The git URL installs the last commit, and the wheel the working tree.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from interlock.embedded import Stack
from tests.support.pages import blocks
from tests.support.processes import ROOT, environment

MISSING = {
    "from interlock import Agent; a = Agent('a', model='openai:gpt-5')": "openai",
    "from interlock import Agent; a = Agent('a', model='anthropic:claude-sonnet-4-5')": "anthropic",
    "from interlock import MCPServer": "mcp",
}


class User:
    """A new virtualenv in an empty folder."""

    def __init__(self, python, folder, *packages):
        folder.mkdir()
        self.folder, self.env = folder, environment()
        del self.env["PYTHONPATH"]
        subprocess.run([python, "-m", "venv", folder / ".venv"], check=True)
        self.run("pip", "install", "--quiet", "--no-compile", *packages)

    def start(self, program, *arguments, **settings):
        command = [self.folder / ".venv/bin" / program, *arguments]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=self.env | settings, **output)

    def run(self, *command, fails=False, says="", **settings):
        process = self.start(*command, **settings)
        said = process.communicate()[0]
        if bool(process.returncode) != fails or says not in said:
            sys.exit(f"{command} exited with {process.returncode}, and said:\n{said}")
        print("ok:", *command, flush=True)


def with_every_extra(user):
    user.run("interlock", "init", "project", says="Wrote a refund agent")
    user.run("interlock", "replay", "project/histories", says="1 replayed")
    user.run("mypy", "--strict", "project/app.py", "project/payments.py")
    (user.folder / "app.py").write_text(blocks("start/tutorial", "python")[0])
    user.run("mypy", "--strict", "app.py")
    with (user.folder / "app.py").open("a") as file:
        file.write("def wrong(ctx: ToolContext) -> str | None: return ctx.last(in_stock)\n")
    user.run("mypy", "--strict", "app.py", fails=True, says='got "int | None"')


def with_no_extra(user, wheel):
    (user.folder / "app.py").write_text((ROOT / "examples/quickstart.py").read_text())
    with Stack(user.folder / "servers") as stack:
        user.env |= stack.environ
        with user.start("interlock", "worker", "app.py") as worker:
            try:
                next(line for line in worker.stdout if "Serving" in line)
                user.run("interlock", "run", "refunds", "Refund A1", says="Refunded 42.00.")
                user.run("interlock", "doctor", "app.py")
            finally:
                worker.terminate()
        for source, extra in MISSING.items():
            (user.folder / f"needs_{extra}.py").write_text(source)
            user.run("interlock", "worker", f"needs_{extra}.py", **_needs(extra))
        user.run("interlock", "serve", **_needs("console"))
        grpc = {"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc", "OTEL_EXPORTER_OTLP_ENDPOINT": stack.ui_url}
        user.run("interlock", "worker", "app.py", **grpc, **_needs("grpc"))
    bare = {"PATH": "", "INTERLOCK_CACHE_DIR": str(user.folder / "cache")}
    user.run("interlock", "dev", **bare, **_needs("embedded"))
    user.run("pip", "install", "--quiet", f"{wheel}[embedded]")  # all that `make demo` installs
    user.run("interlock", "demo")


def from_git(user):
    user.run("interlock", "init", "project", says="Wrote a refund agent")
    user.run("interlock", "replay", "project/histories", says="1 replayed")
    user.run("interlock", "demo")


def _needs(extra):
    return {"fails": True, "says": f"pip install 'interlock[{extra}]'"}


def main(python):
    with TemporaryDirectory() as name:
        folder = Path(name)
        build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT]
        subprocess.run(build, check=True)
        [wheel] = folder.glob("*.whl")
        with_no_extra(User(python, folder / "base", wheel), wheel)
        with_every_extra(User(python, folder / "wheel", f"{wheel}[all]", "mypy"))
        # The pip that comes with Python 3.11 refuses a URL without a host.
        url = ROOT.as_uri().replace("file://", "git+file://localhost", 1)
        from_git(User(python, folder / "git", f"interlock[embedded] @ {url}"))


if __name__ == "__main__":
    main(*sys.argv[1:])
