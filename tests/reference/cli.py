"""docs/reference/cli.md, from Typer's tree of commands."""

from enum import Enum

from typer.main import get_command

from interlock import cli
from tests.reference.markdown import Undescribed, code, document, fence, required, table
from tests.reference.source import classes_in

GROUPS = {
    "Projects, workers and servers": "init demo dev worker serve migrate doctor status",
    "Runs": "run runs watch attachments effects",
    "Gateways": "call tools add-message mcp",
    "Approvals and pending calls": "approvals calls",
    "Dead letters and pauses": "dlq pause resume pauses",
    "Changing an agent": "eval rollout",
    "Checks and records": "stats backtest replay audit prune erase",
}


def page():
    tree = get_command(cli.app).commands
    if lost := tree.keys() - set(" ".join(GROUPS.values()).split()):
        raise Undescribed(f"Add {min(lost)} to a group in tests/reference/cli.py.")
    parts = []
    for heading, names in GROUPS.items():
        found = [each for name in names.split() for each in leaves(f"interlock {name}", tree[name])]
        rows = [
            (f"[`{path}`](#{path.replace(' ', '-')})", command.help.partition("\n\n")[0])
            for path, command in found
        ]
        parts += [f"## {heading}", table(("Command", "Purpose"), rows)]
        for path, command in found:
            parts += _command(path, command)
    return document("Command line", "the commands' help texts", "cli", parts)


def leaves(path, command):
    required(command.help, path)
    if not hasattr(command, "commands"):
        yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from leaves(f"{path} {name}", inner)


def _command(path, command):
    usage, rows = [path], []
    for each in command.params:
        if each.param_type_name == "argument":
            name = (each.metavar or each.name.upper()).strip("[].")
            usage.append(name if each.required else f"[{name}]" + "..." * (each.nargs == -1))
        else:
            name = _option(each)
            usage += [name] * each.required
        notes = [required(each.help, f"{name} of {path}")]
        notes += ["It can be repeated."] * each.multiple
        notes += [f"`{each.envvar}` sets it too."] * bool(each.envvar)
        rows.append((code(name), " ".join(notes), _default(each)))
    options = any(each.param_type_name == "option" for each in command.params)
    return [
        f"### `{path}`",
        fence(" ".join(usage + ["[OPTIONS]"] * options)),
        command.help,
        table(("Argument or option", "Meaning", "Default"), rows),
    ]


def _option(option):
    if option.is_flag:
        return " / ".join(option.opts + option.secondary_opts)
    kinds = {*classes_in(option.type_descriptor.annotation)}
    choices = ",".join(each for kind in kinds if issubclass(kind, Enum) for each in kind)
    plain = "N" if kinds & {int, float} else "TEXT"
    value = option.metavar or (f"{{{choices}}}" if choices else plain)
    return f"{option.opts[0]} {value}"


def _default(parameter):
    if parameter.default is True:
        return code(parameter.opts[0])
    return code(parameter.default) if parameter.default else ""
