from typing import TYPE_CHECKING

from google.adk import errors

if TYPE_CHECKING:
    _AdkStaleError = ValueError
    _AdkNotFoundError = ValueError
else:
    # Releases of ADK without these classes raise a plain ValueError.
    _AdkStaleError = getattr(errors, "StaleSessionError", ValueError)
    try:
        from google.adk.errors.session_not_found_error import SessionNotFoundError as _AdkNotFoundError
    except ImportError:
        _AdkNotFoundError = ValueError


class RecadoError(Exception):
    """Recado refused the request, or could not be reached, in which case there is no status."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class StaleSessionError(RecadoError, _AdkStaleError):
    """Another writer has appended to the session since this copy of it was read."""


class SessionNotFoundError(RecadoError, _AdkNotFoundError):
    """The session was never created, or has been deleted."""
