import asyncio
import uuid
from typing import Any
from weakref import WeakValueDictionary

from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.events.event import Event
from google.adk.sessions.base_session_service import (
    BaseSessionService,
    GetSessionConfig,
    ListSessionsResponse,
)
from google.adk.sessions.session import Session
from pydantic_core import to_jsonable_python

from ._connection import Connection, Json, app_path, session_path, user_path
from ._errors import RecadoError, SessionNotFoundError
from ._events import from_log, to_stored


class RecadoSessionService(BaseSessionService):
    """Keeps an ADK Runner's sessions in Recado.

    `url` is by default RECADO_URL, or else http://127.0.0.1:8080.
    `key` is one of the server's RECADO_API_KEYS.
    """

    def __init__(self, url: str | None = None, *, key: str | None = None) -> None:
        self._recado = Connection(url, key)
        self._appending: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def create_session(
        self,
        *,
        app_name: str,
        user_id: str,
        state: dict[str, Any] | None = None,
        session_id: str | None = None,
    ) -> Session:
        path = session_path(app_name, user_id, session_id or str(uuid.uuid4()))
        lasting = {name: value for name, value in (state or {}).items() if not name.startswith("temp:")}
        body = {"state": to_jsonable_python(lasting, bytes_mode="base64", inf_nan_mode="null")}
        response = await self._recado.send("PUT", path, body)
        if response.status_code != 201:
            raise AlreadyExistsError(f"The session {session_id} already exists.")
        return _from_stored(response.json())

    async def get_session(
        self, *, app_name: str, user_id: str, session_id: str, config: GetSessionConfig | None = None
    ) -> Session | None:
        try:
            pages = await self._recado.pages(session_path(app_name, user_id, session_id))
        except RecadoError as error:
            if error.status == 404:
                return None
            raise

        session = _from_stored({**pages[-1], "events": [event for page in pages for event in page["events"]]})
        if config and config.num_recent_events is not None:
            session.events = session.events[-config.num_recent_events :] if config.num_recent_events else []
        if config and config.after_timestamp is not None:
            session.events = [event for event in session.events if event.timestamp >= config.after_timestamp]
        return session

    async def list_sessions(self, *, app_name: str, user_id: str | None = None) -> ListSessionsResponse:
        owner = app_path(app_name) if user_id is None else user_path(app_name, user_id)
        pages = await self._recado.pages(f"{owner}/sessions?limit=1000")
        sessions = [_from_stored(stored) for page in pages for stored in page["sessions"]]
        return ListSessionsResponse(sessions=sorted(sessions, key=lambda session: session.last_update_time))

    async def get_user_state(self, *, app_name: str, user_id: str) -> dict[str, Any]:
        [page] = await self._recado.pages(f"{user_path(app_name, user_id)}/state")
        return {name.removeprefix("user:"): value for name, value in page["state"].items()}

    async def delete_session(self, *, app_name: str, user_id: str, session_id: str) -> None:
        await self._recado.send("DELETE", session_path(app_name, user_id, session_id))

    async def append_event(self, session: Session, event: Event) -> Event:
        """Raises StaleSessionError, and changes nothing, if another writer has appended meanwhile."""
        if event.partial:
            return event
        path = f"{session_path(session.app_name, session.user_id, session.id)}/events"
        # The agents of one run share a session object, and must not outdate each other.
        async with self._appending.setdefault(id(session), asyncio.Lock()):
            body = {"event": to_stored(event), "after": _seen(session)}
            try:
                response = await self._recado.send("POST", path, body)
            except RecadoError as error:
                if error.status == 404:
                    raise SessionNotFoundError(f"Session {session.id} not found.", 404) from error
                raise
            _note_seen(session, response.json()["seq"])
            session.last_update_time = event.timestamp
            return await super().append_event(session, event)


def _from_stored(stored: Json) -> Session:
    session = Session.model_validate({**stored, "events": from_log(stored["events"])})
    if stored["events"]:
        # As after an append, so that a copy that is read again equals the one that was written.
        session.last_update_time = stored["events"][-1]["timestamp"]
    _note_seen(session, len(stored["events"]))
    return session


def _seen(session: Session) -> int:
    """How many events the log had when this copy last saw it, which its `events` need not show."""
    return int(getattr(session, "_storage_update_marker", None) or len(session.events))


def _note_seen(session: Session, count: int) -> None:
    # ADK's own stores keep their revision here, and ADK carries it over when it copies a session.
    session._storage_update_marker = str(count)
