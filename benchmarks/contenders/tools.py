"""The bodies of the two tools."""

from functools import cached_property

import httpx2

from benchmarks.contenders import RESULT_CHARS, Setup
from benchmarks.script import result, tally

# Made up, in the form of a real one. It goes only to the benchmark's own ledger.
API_KEY = "sk-bench-4f9a1c07d2e86b35a0c1"


class Tools:
    """With `guarded`, they truncate results, mend bad text and keep URLs out of errors."""

    def __init__(self, setup: Setup, *, guarded: bool) -> None:
        self._target = setup.target
        self._guarded = guarded

    async def charge(self, order: str, note: str, key: str | None) -> str:
        return await self._send("/pay", {"order": order, "note": note}, key)

    async def fetch(self, order: str) -> str:
        return await self._send("/fetch", {"order": order}, None)

    @cached_property
    def _http(self) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(params={"api_key": API_KEY}, timeout=25)

    async def _send(self, path: str, body: dict[str, str], key: str | None) -> str:
        tally["tool"] += 1
        if self._target is None:
            return result(body["order"])
        headers = {"Idempotency-Key": key} if key else {}
        response = await self._http.post(self._target + path, json=body, headers=headers)
        if not self._guarded:
            return str(response.raise_for_status().json()["text"])
        if not response.is_success:
            raise ConnectionError(f"The ledger answered {response.status_code}.")
        return str(response.json()["text"])[:RESULT_CHARS].encode(errors="replace").decode()
