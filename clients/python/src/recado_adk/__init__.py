"""Recado as the session and memory services of a Google ADK Runner."""

from ._errors import RecadoError, SessionNotFoundError, StaleSessionError
from ._memory import RecadoMemoryService
from ._sessions import RecadoSessionService

__all__ = [
    "RecadoError",
    "RecadoMemoryService",
    "RecadoSessionService",
    "SessionNotFoundError",
    "StaleSessionError",
]
