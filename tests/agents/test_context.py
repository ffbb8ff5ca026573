"""The keys that `ctx` derives. Targets hold them, so their values are fixed here."""

import uuid

import pytest

from interlock import Principal, ToolContext


def context(key, attempt=1):
    unused = dict.fromkeys(["deps", "_input", "_said", "_facts", "_now", "_scope"])
    return ToolContext(
        idempotency_key=key, workflow_id="run", attempt=attempt, principal=Principal(), **unused
    )


def keys(ctx):
    return [ctx.idempotency_uuid, ctx.key_for("fee"), ctx.key_for("é" * 500)]


def test_derived_keys_are_distinct_uuids_that_depend_on_the_key_alone():
    first, other = keys(context("a" * 64)), keys(context("a" * 63 + "b"))
    assert first[:2] == [
        "403030e4-9100-4f4d-9be6-a9fcd809bfd8",
        "a9a6f4b5-bed1-47ef-b57a-96cd620e7884",
    ]
    assert keys(context("a" * 64, attempt=2)) == first
    assert len({*first, *other}) == 6
    assert all(str(uuid.UUID(key)) == key and uuid.UUID(key).version == 4 for key in first + other)


@pytest.mark.parametrize("name", ["", None, 1])
def test_a_further_request_needs_a_name(name):
    with pytest.raises(TypeError, match="takes a name"):
        context("a" * 64).key_for(name)
