"""Finding writes across runs."""

from typing import Annotated

from fastapi import APIRouter, Query

from interlock.client import RecordedWrite
from interlock.console.asking import After, Filter, Limit, Page, Viewer, page

router = APIRouter(tags=["effects"])

Key = Annotated[
    list[str] | None, Query(description="A business key. Give it once for each of its values.")
]


@router.get("/effects")
async def list_effects(
    asker: Viewer,
    tool: Filter = None,
    key: Key = None,
    agent: Filter = None,
    tenant: Filter = None,
    after: After = None,
    limit: Limit = 50,
) -> Page[RecordedWrite]:
    """Find writes by tool and business key.

    It lists those that were applied or may have been, newest first.
    """
    tenant = asker.tenant(tenant)
    found = await asker.client.effects.list(
        tool=tool, key=key or (), agent=agent, tenant=tenant, after=after, limit=limit + 1
    )
    return page(found, limit, lambda write: write.key)
