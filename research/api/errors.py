"""Every refusal is JSON whose `detail` names the cause and the cure."""

from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel

from research.refusal import Refused


class Problem(BaseModel):
    detail: str


def answers(shape: Any, status: int = 200) -> dict[Any, Any]:
    """A route's responses: its own, and the refusals."""
    return {status: shape, frozenset({400, 401, 403, 404, 409, 413, 422}): Problem}


def explain(request: HttpRequest, error: Any) -> HttpResponse:
    status, detail = status_and_detail(error)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JsonResponse({"detail": detail}, status=status, headers=headers)


_OF_FORMS = (MultiPartParserError, TooManyFieldsSent, TooManyFilesSent)
EXPLAINED = (HttpError, ValidationError, Http404, PermissionDenied, RequestDataTooBig, Refused, *_OF_FORMS)


def status_and_detail(error: Exception) -> tuple[int, str]:
    match error:
        case AuthenticationError():
            return 401, "Send a valid token as “Authorization: Bearer TOKEN”. Make one under You › API tokens."
        case HttpError(status_code=400):
            return 400, f"The body is not JSON in UTF-8: {error.__cause__}"
        case HttpError():
            return error.status_code, str(error)
        case ValidationError():
            return 422, " ".join(map(_fault, error.errors))
        case Http404():
            return 404, "Not found. Check the ids in the address, and that what they name is yours or shared with you."
        case PermissionDenied():
            return 403, "Your role does not allow that. Ask its owner."
        case RequestDataTooBig():
            return 413, "The body is too large. Put long material into a collection of documents."
        case TooManyFilesSent() | TooManyFieldsSent():
            return 413, f"The request has too many parts. Send at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files."
        case MultiPartParserError():
            return 400, f"The body is not multipart/form-data, as “curl -F files=@FILE” sends it: {error}"
    return 409, str(error)


def _fault(error: dict[str, Any]) -> str:
    where, *path = error["loc"]
    field = ".".join(map(str, path[1:] if where == "body" else path)) or where
    if error["type"] == "extra_forbidden":
        return f"{field}: There is no such field. /api/v1/docs lists them."
    return f"{field}: {error['msg'].removeprefix('Value error, ').rstrip('.')}."
