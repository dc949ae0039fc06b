from typing import TYPE_CHECKING

from google.adk import errors

if TYPE_CHECKING:
    _AdkStaleError = ValueError
else:
    # Releases of ADK without this class raise a plain ValueError.
    _AdkStaleError = getattr(errors, "StaleSessionError", ValueError)


class RecadoError(Exception):
    """Recado refused the request, or could not be reached, in which case there is no status."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class StaleSessionError(RecadoError, _AdkStaleError):
    """Another writer has appended to the session since this copy of it was read."""
