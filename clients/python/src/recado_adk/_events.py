"""Between ADK's events and the stored ones. clients/vectors.json holds the examples."""

import copy
from typing import Any, TypeVar

from google.adk.events.event import Event
from google.genai.types import Content
from pydantic import BaseModel, ValidationError

from ._connection import Json

_Model = TypeVar("_Model", bound=BaseModel)

# The actions that both runtimes fill in when they are left out.
_ALWAYS_PRESENT = ("stateDelta", "artifactDelta", "requestedAuthConfigs", "requestedToolConfirmations")
_TO_STANDARD_BASE64 = str.maketrans("-_", "+/")


def to_stored(event: Event) -> Json:
    stored = event.model_dump(mode="json", by_alias=True, exclude_none=True)
    actions = stored["actions"].items()
    stored["actions"] = {name: value for name, value in actions if value or name not in _ALWAYS_PRESENT}
    for name, unset in (("longRunningToolIds", []), ("nodeInfo", {"path": ""})):
        if stored.get(name) == unset:
            del stored[name]

    # Pydantic writes bytes in the URL-safe alphabet. Gemini sent the standard one, which ADK JS keeps.
    for part in stored.get("content", {}).get("parts", []):
        for holder, name in ((part, "thoughtSignature"), (part.get("inlineData", {}), "data")):
            if name in holder:
                holder[name] = holder[name].translate(_TO_STANDARD_BASE64)
    return stored


def from_log(log: list[Json]) -> list[Event]:
    # ADK JS replaces an event by appending another with the same id.
    return [_from_stored(stored) for stored in {stored["id"]: stored for stored in log}.values()]


def _from_stored(stored: Json) -> Event:
    actions = _without_nulls(stored.get("actions") or {})
    if stored.get("isCompacted"):
        actions["compaction"] = {
            "startTimestamp": stored["startTime"] / 1000,
            "endTimestamp": stored["endTime"] / 1000,
            "compactedContent": {"role": "model", "parts": [{"text": stored["compactedContent"]}]},
        }
    content = stored.get("content") and content_from(stored["content"], stored["author"])
    return _validated(Event, _without_nulls({**stored, "actions": actions, "content": content}))


def content_from(stored: Json, author: str) -> Content:
    parts = [_with_objects(part) for part in stored.get("parts") or []]
    # An event whose content has no role would be left out of the prompt.
    is_from_user = author == "user" or any(part.get("functionResponse") for part in parts)
    role = stored.get("role") or ("user" if is_from_user else "model")
    return _validated(Content, {"role": role, "parts": parts})


def _with_objects(part: Json) -> Json:
    """Recado keeps any arguments and any result, and Python takes only objects."""
    for kind, name, wrapper in (
        ("functionCall", "args", "value"),
        ("functionResponse", "response", "result"),
    ):
        value = (part.get(kind) or {}).get(name)
        if value is not None and not isinstance(value, dict):
            return {**part, kind: {**part[kind], name: {wrapper: value}}}
    return part


def _validated(model: type[_Model], fields: Json) -> _Model:
    """Keys that Python rejects are left out of its copy, and stay in Recado."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        known = copy.deepcopy(fields)
        for *path, name in (fault["loc"] for fault in error.errors() if fault["type"] == "extra_forbidden"):
            holder: Any = known
            for step in path:
                holder = holder[step]
            del holder[name]
        return model.model_validate(known)


def _without_nulls(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
