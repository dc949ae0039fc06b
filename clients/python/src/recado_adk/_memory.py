import json
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from google.adk.events.event import Event
from google.adk.memory.base_memory_service import BaseMemoryService, SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions.session import Session

from ._connection import Connection, Json, user_path
from ._events import content_from, to_stored

# preload_memory searches for the user's whole message, and a URL has only so much room.
_MAX_QUERY_CHARS = 1_000
# A larger call or result is recalled as its matching passage alone.
_MAX_TOOL_PART_BYTES = 8_000
_PIECE_BYTES = 16 * 2**20


class RecadoMemoryService(BaseMemoryService):
    """Gives an ADK Runner the memory of Recado. It takes the arguments of RecadoSessionService."""

    def __init__(self, url: str | None = None, *, key: str | None = None) -> None:
        self._recado = Connection(url, key)

    async def add_session_to_memory(self, session: Session) -> None:
        await self.add_events_to_memory(
            app_name=session.app_name, user_id=session.user_id, events=session.events, session_id=session.id
        )

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        """Returns once the events are stored. They can be found a moment later, and are never added twice."""
        after = 0
        for piece in _pieces_of(events):
            body = {"id": session_id or events[0].id, "events": piece}
            await self._recado.send("POST", f"{user_path(app_name, user_id)}/memory?after={after}", body)
            after += len(piece)

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        wanted = quote(query.strip()[:_MAX_QUERY_CHARS], safe="", errors="replace")
        if not wanted:
            return SearchMemoryResponse()
        [page] = await self._recado.pages(f"{user_path(app_name, user_id)}/memory?q={wanted}")
        return SearchMemoryResponse(memories=[_as_entry(memory) for memory in page["memories"]])


def _pieces_of(events: Sequence[Event]) -> Iterator[list[Json]]:
    """Cuts events into lists that each fit in a request."""
    piece: list[Json] = []
    room = _PIECE_BYTES
    for stored in map(to_stored, events):
        size = len(json.dumps(stored))
        if piece and size > room:
            yield piece
            piece, room = [], _PIECE_BYTES
        piece.append(stored)
        room -= size
    if piece:
        yield piece


def _as_entry(memory: Json) -> MemoryEntry:
    """ADK's memory tools read only text, so the passage comes before the event's own calls and results."""
    tool_parts = [
        {kind: part[kind]}
        for part in memory["content"].get("parts") or []
        for kind in ("functionCall", "functionResponse")
        if part.get(kind)
    ]
    parts = [{"text": memory["text"]}, *filter(_is_small, tool_parts)]
    content = content_from({**memory["content"], "parts": parts}, memory["author"])
    return MemoryEntry(content=content, author=memory["author"], timestamp=memory["timestamp"])


def _is_small(part: Json) -> bool:
    text = json.dumps(part, ensure_ascii=False, separators=(",", ":"))
    return len(text.encode(errors="replace")) <= _MAX_TOOL_PART_BYTES
