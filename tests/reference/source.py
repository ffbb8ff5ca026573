"""Reading docstrings, comments and types."""

import ast
import inspect
import re
import textwrap
from itertools import pairwise
from types import NoneType, UnionType
from typing import Annotated, ForwardRef, Literal, Union, get_args, get_origin

from temporalio.client import Client as Temporal


def docstring(thing):
    """Its own text, and by name the entries of its `Args:` and `Attributes:` sections."""
    text = inspect.cleandoc(thing.__doc__ or "")
    if text.startswith(f"{getattr(thing, '__name__', '')}("):  # a dataclass makes this one up
        text = ""
    text, *rest = re.split(r"\n\n(Args|Attributes):\n", text)
    sections = {"Args": {}, "Attributes": {}}
    for heading, body in zip(rest[::2], rest[1::2], strict=True):
        entries = re.split(r"^    (\w+): ", body, flags=re.MULTILINE)[1:]
        sections[heading] = dict(zip(entries[::2], entries[1::2], strict=True))
    return text, sections["Args"], sections["Attributes"]


def alias_docstring(module, name):
    """The string that follows a type alias, which Python does not keep."""
    body = ast.parse(inspect.getsource(module)).body
    for node, following in pairwise(body):
        if isinstance(node, ast.AnnAssign) and node.target.id == name:
            return ast.get_docstring(ast.Module([following], []))
    return None


def field_comments(cls):
    """As sentences: the comment beside each field, or else the one above it."""
    found = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("interlock."):
            source = textwrap.dedent(inspect.getsource(base))
            for above, name, beside in re.findall(
                r"((?:^    # .*\n)*)^    (\w+): .*?(?:  # (.*))?$", source, re.MULTILINE
            ):
                if text := beside or " ".join(above.replace("    # ", "").split()):
                    found[name] = text[0].upper() + text[1:].removesuffix(".") + "."
    return found


def alternatives(hint):
    """The short names of the types, or the literal values, that a hint allows."""
    origin, arguments = get_origin(hint), get_args(hint)
    if isinstance(hint, str | ForwardRef):
        return [getattr(hint, "__forward_arg__", hint)]
    if isinstance(hint, list):
        return [f"[{', '.join(map(type_name, hint))}]"]
    if origin is Annotated:
        return alternatives(arguments[0])
    if origin in (Union, UnionType):
        return [name for each in arguments for name in alternatives(each)]
    if origin is Literal:
        return [f'"{each}"' for each in arguments]
    if origin:
        return [f"{origin.__name__}[{', '.join(map(type_name, arguments))}]"]
    if hint in (None, NoneType, ...):
        return ["..." if hint is ... else "None"]
    if hint is Temporal:  # whose short name is taken
        return ["temporalio.client.Client"]
    return [hint.__name__]


def type_name(hint):
    return " | ".join(alternatives(hint))


def classes_in(hint):
    if inspect.isclass(hint) and not get_origin(hint):
        yield hint
    for inner in get_args(hint):
        yield from classes_in(inner)
