"""Reads the body of a request, and words an error."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from brain import BrainError
from brain.errors import NotFoundError, UsageError

Body = TypeVar("Body", bound=BaseModel)

_MAX_BODY_BYTES = 1_000_000
_OPENAI_PATHS = ("/v1/models", "/v1/chat/")
_OPENAI_CODES = {401: "invalid_api_key", 404: "model_not_found", 413: "context_length_exceeded"}


async def read(request: Request, shape: type[Body]) -> Body:
    data = bytearray()
    async for piece in request.stream():
        data += piece
        if len(data) > _MAX_BODY_BYTES:
            raise HTTPException(413, "The request is over 1 MB. Shorten it.")
    try:
        return shape.model_validate(json.loads(data))
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"{'.'.join(map(str, first['loc'])) or 'The body'}: {first['msg']}.") from error
    except (ValueError, RecursionError) as error:
        raise UsageError("The body is not JSON. Send one JSON object.") from error


def json_reply(value: object, status: int = 200) -> Response:
    # OpenAI's clients would otherwise ask twice more after a fault of the set-up, which cannot pass by itself.
    headers = {"x-should-retry": "false"} if status >= 500 else None
    return Response(json.dumps(value), status, headers, media_type="application/json")


def error_body(path: str, status: int, kind: str, message: str) -> dict[str, Any]:
    """It has OpenAI's shape everywhere, and OpenAI's names on OpenAI's routes."""
    code = None
    if path.startswith(_OPENAI_PATHS):
        code = None if (status, kind) == (404, "HttpError") else _OPENAI_CODES.get(status)
        kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"type": kind, "message": message, "param": None, "code": code}}


def described(path: str, error: Exception) -> tuple[dict[str, Any], int]:
    """The body and the status."""
    if isinstance(error, HTTPException):
        status, kind, message = error.status_code, "HttpError", error.detail
    elif isinstance(error, ClientDisconnect):
        status, kind, message = 400, "HttpError", "The client has gone."
    elif isinstance(error, BrainError):
        status = 400 if isinstance(error, UsageError) else 404 if isinstance(error, NotFoundError) else 503
        kind, message = type(error).__name__, str(error).encode(errors="replace").decode()
    else:
        status, kind, message = 500, "InternalError", "This is a bug. The service's own output shows where."
    return error_body(path, status, kind, message), status
