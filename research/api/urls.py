from django.urls import path
from ninja import NinjaAPI, Swagger
from ninja.operation import Operation

from research.api import (
    conversation,
    documents,
    edits,
    house,
    library,
    notifications,
    results,
    review,
    shares,
    steering,
    watches,
)
from research.api.errors import EXPLAINED, explain
from research.api.guards import VIEWER
from research.api.mcp.view import endpoint


class RedraftAPI(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients name their methods by this, so it leaves out the module, which may move."""
        return operation.view_func.__name__


api = RedraftAPI(
    title="Redraft API",
    version="1",
    description="Start research, follow and steer it, and take the report away.",
    urls_namespace="api",
    auth=VIEWER,
    docs=Swagger({"validatorUrl": None}),  # which would be an outside service
)
for subject in (
    library,
    results,
    steering,
    conversation,
    edits,
    review,
    shares,
    house,
    documents,
    watches,
    notifications,
):
    api.add_router("", subject.router)
for error in EXPLAINED:
    api.add_exception_handler(error, explain)

urlpatterns = [path("api/v1/", api.urls), path("mcp", endpoint, name="mcp")]
