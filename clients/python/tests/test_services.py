"""Needs a Recado at RECADO_URL, with the key RECADO_API_KEY. clients/check.sh starts one.

Every call has an event loop of its own, as in a bot that starts one for each message.
"""

import asyncio
import datetime
import json
import os
import time
import uuid
from asyncio import run
from pathlib import Path

import httpx
import pytest
from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.errors.session_not_found_error import SessionNotFoundError
from google.adk.events import Event, EventActions
from google.adk.sessions import Session
from google.adk.sessions.base_session_service import GetSessionConfig
from google.genai.types import Content, Part
from recado_adk import RecadoError, RecadoMemoryService, RecadoSessionService, StaleSessionError
from recado_adk._events import to_stored

VECTORS = json.loads((Path(__file__).parents[2] / "vectors.json").read_text("utf-8"))
KEY = os.environ["RECADO_API_KEY"]

http = httpx.Client(
    base_url=os.environ["RECADO_URL"], headers={"authorization": f"Bearer {KEY}"}, timeout=120
)
sessions = RecadoSessionService(key=KEY)
memory = RecadoMemoryService(key=KEY)


def new_user():
    return {"app_name": "runner", "user_id": str(uuid.uuid4())}


def stored(events=()):
    """A session that has this log, put there without the service."""
    user = new_user()
    body = json.dumps({"sessionId": "a b/?#%", "events": events})
    path = f"/apps/runner/users/{user['user_id']}/sessions"
    http.post(path, content=body, headers={"content-type": "application/json"}).raise_for_status()
    return {**user, "session_id": "a b/?#%"}


def read(ids, **config):
    return run(sessions.get_session(**ids, config=GetSessionConfig(**config)))


def shaped_like(expected, actual):
    """The fields of `actual` that `expected` names."""
    if isinstance(expected, dict):
        return {name: shaped_like(value, actual[name]) for name, value in expected.items()}
    if isinstance(expected, list):
        return [shaped_like(*pair) for pair in zip(expected, actual, strict=True)]
    return actual


def about(vector):
    return vector["about"]


@pytest.mark.parametrize("vector", VECTORS["identical"], ids=about)
def test_an_event_is_read_and_written_again_unchanged(vector):
    copy = stored()
    run(sessions.append_event(read(copy), read(stored([vector["event"]])).events[0]))
    exported = http.get(f"/v1/apps/runner/users/{copy['user_id']}/export").json()
    assert exported["sessions"][0]["events"] == [vector["event"]]


@pytest.mark.parametrize("vector", VECTORS["translated"], ids=about)
def test_a_log_is_translated(vector):
    events = [to_stored(event) for event in read(stored(vector["log"])).events]
    assert shaped_like(vector["python"], events) == vector["python"]


def test_a_stale_writer_is_refused_and_its_copy_is_left_as_it_was():
    ids = stored()
    fresh, stale = read(ids), read(ids)

    async def append_together():
        await asyncio.gather(*(sessions.append_event(fresh, Event(author=name)) for name in "ab"))

    run(append_together())
    with pytest.raises(StaleSessionError):
        run(sessions.append_event(stale, Event(author="c", actions=EventActions(state_delta={"late": True}))))
    assert (stale.events, stale.state) == ([], {})
    assert read(ids).events == fresh.events


def test_a_long_session_is_read_whole_and_a_filtered_copy_can_still_append():
    ids = stored([{"id": str(n), "author": "user", "timestamp": n} for n in range(1_003)])
    assert [event.timestamp for event in read(ids).events] == list(range(1_003))
    assert [event.id for event in read(ids, after_timestamp=1_001).events] == ["1001", "1002"]

    session = read(ids, num_recent_events=0).model_copy(deep=True)
    run(sessions.append_event(session, Event(author="user", partial=True)))
    run(sessions.append_event(session, Event(author="user", id="last")))
    assert [event.id for event in session.events] == ["last"]
    assert [event.id for event in read(ids, num_recent_events=2).events] == ["1002", "last"]


def test_values_that_json_lacks_are_stored():
    ids = stored()
    values = {"day": datetime.date(2026, 1, 2), "ratio": float("nan"), "order": 12345678901234567891}
    part = Part.from_function_response(name="search", response=values)
    event = Event(author="seller", content=Content(parts=[part]), actions=EventActions(state_delta=values))
    run(sessions.append_event(read(ids), event))
    expected = {**values, "day": "2026-01-02", "ratio": None}
    assert read(ids).state == read(ids).events[0].get_function_responses()[0].response == expected


def test_sessions_share_scoped_state_and_are_created_once_listed_and_deleted():
    user = new_user()
    state = {"own": 1, "user:size": 42, "temp:gone": object()}
    one = run(sessions.create_session(**user, session_id="one", state=state))
    with pytest.raises(AlreadyExistsError):
        run(sessions.create_session(**user, session_id="one"))
    two = run(sessions.create_session(**user))
    assert two.state == {"user:size": 42}

    run(sessions.append_event(one, Event(author="user")))
    assert [session.id for session in run(sessions.list_sessions(**user)).sessions] == [two.id, "one"]
    with pytest.raises(ValueError, match="cannot be the id"):
        run(sessions.delete_session(**user, session_id=".."))
    run(sessions.delete_session(**user, session_id="one"))
    assert read({**user, "session_id": "one"}) is None
    with pytest.raises(RecadoError, match="Bearer"):
        run(RecadoSessionService().list_sessions(**user))


def test_a_session_that_is_read_again_was_last_updated_by_its_last_event():
    ids = stored()
    run(sessions.append_event(read(ids), Event(author="user", timestamp=1_900_000_000.5)))
    assert read(ids).last_update_time == read(ids, num_recent_events=0).last_update_time == 1_900_000_000.5


def test_with_no_user_id_every_user_of_the_app_is_listed():
    app = str(uuid.uuid4())
    for app_name, user_id in [(app, "ana"), (app, "bia"), ("another", "ana")]:
        run(sessions.create_session(app_name=app_name, user_id=user_id))
    assert [one.user_id for one in run(sessions.list_sessions(app_name=app)).sessions] == ["ana", "bia"]


def test_a_deleted_session_takes_no_event_and_leaves_the_state_of_its_user():
    user = new_user()
    assert run(sessions.get_user_state(**user)) == {}
    session = run(sessions.create_session(**user, state={"own": 1, "user:size": 42}))
    run(sessions.delete_session(**user, session_id=session.id))

    with pytest.raises(SessionNotFoundError) as raised:
        run(sessions.append_event(session, Event(author="user")))
    assert isinstance(raised.value, RecadoError)
    assert run(sessions.get_user_state(**user)) == {"size": 42}


def test_a_recalled_result_is_text_and_native_too_unless_it_is_large():
    user = new_user()
    parts = [
        Part.from_function_call(name="small", args={}),
        Part.from_function_response(name="small", response={"insole": "cortiça"}),
        Part.from_function_call(name="large", args={}),
        Part.from_function_response(name="large", response={"text": "agulha " + "palha " * 2_000}),
    ]
    events = [Event(author="seller", content=Content(parts=[part])) for part in parts]
    run(memory.add_session_to_memory(Session(**user, id="elsewhere", events=events)))
    while http.get("/v1/status").json()["backlog"] != 0:
        time.sleep(0.05)

    def recalled(query):
        return run(memory.search_memory(**user, query=query)).memories

    passage, native = recalled("cortiça " + "鞋" * 20_000)[0].content.parts
    assert "cortiça" in passage.text
    assert native == parts[1]
    [passage] = recalled("agulha")[0].content.parts
    assert "agulha" in passage.text
    assert recalled(" ") == []
