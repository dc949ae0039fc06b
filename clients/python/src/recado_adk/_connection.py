import asyncio
import json
import os
import re
import weakref
from typing import Any
from urllib.parse import quote

import httpx

from ._errors import RecadoError, StaleSessionError

Json = dict[str, Any]

_TIMEOUT_SECONDS = 60
_BACKSLASH_OR_LONE_SURROGATE = re.compile(r"(\\\\)|\\ud[89a-f][0-9a-f]{2}")


class Connection:
    def __init__(self, url: str | None, key: str | None) -> None:
        # Bots often start an event loop for each message, and an async pool cannot outlive its loop.
        self._http = httpx.Client(
            base_url=url or os.environ.get("RECADO_URL") or "http://127.0.0.1:8080",
            headers={"authorization": f"Bearer {key}"} if key else {},
            timeout=_TIMEOUT_SECONDS,
        )
        weakref.finalize(self, self._http.close)

    async def send(self, method: str, path: str, body: Json | None = None) -> httpx.Response:
        try:
            response = await asyncio.to_thread(
                self._http.request,
                method,
                path,
                content=None if body is None else json.dumps(body),
                headers={} if body is None else {"content-type": "application/json"},
            )
        except httpx.TransportError as error:
            raise RecadoError(f"Cannot reach Recado at {self._http.base_url.netloc.decode()}.") from error
        if not response.is_success:
            raise _refusal(response)
        return response

    async def pages(self, path: str) -> list[Json]:
        """Reads a page, and every page that follows it."""
        response = await self.send("GET", path)
        pages = [_page_in(response)]
        while "next" in response.links:
            response = await self.send("GET", response.links["next"]["url"])
            pages.append(_page_in(response))
        return pages


def _page_in(response: httpx.Response) -> Json:
    """JavaScript can cut a character in half, and Pydantic could not write such a half again."""
    page: Json = json.loads(
        _BACKSLASH_OR_LONE_SURROGATE.sub(lambda found: found[1] or "\ufffd", response.text)
    )
    return page


def _refusal(response: httpx.Response) -> RecadoError:
    is_problem = response.headers.get("content-type", "").startswith("application/problem+json")
    problem = response.json() if is_problem else {}
    kind = StaleSessionError if problem.get("type") == "urn:recado:problem:stale-session" else RecadoError
    return kind(problem.get("detail", f"Recado answered {response.status_code}."), response.status_code)


def app_path(app: str) -> str:
    return f"/v1/apps/{_segment(app)}"


def user_path(app: str, user: str) -> str:
    return f"{app_path(app)}/users/{_segment(user)}"


def session_path(app: str, user: str, session: str) -> str:
    return f"{user_path(app, user)}/sessions/{_segment(session)}"


def _segment(name: str) -> str:
    # A URL cannot hold these three, and would name another resource.
    if name in ("", ".", ".."):
        raise ValueError(f'"{name}" cannot be the id of an app, a user or a session.')
    return quote(name, safe="")
