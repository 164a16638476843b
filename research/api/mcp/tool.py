"""A tool is a function of the call and its arguments. Its name, docstring and types are what a client is told."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal
from uuid import UUID

from django.http import Http404
from ninja.errors import HttpError
from pydantic import BaseModel, Field, ValidationError

from research.access import Role, access_to
from research.api.fields import Given
from research.api.guards import Call


class OfReport(Given):
    id: UUID = Field(description="From start_research or search_library")


@dataclass(frozen=True)
class Tool:
    function: Callable[[Call, Any], BaseModel]
    effect: Literal["reads", "researches", "ends"] = "reads"
    needs: Role = Role.VIEWER  # in the report that its arguments name, if they name one

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())

    @property
    def arguments(self) -> type[Given]:
        return self.function.__annotations__["given"]

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return self.arguments.model_json_schema()

    @cached_property
    def output_schema(self) -> dict[str, Any]:
        return self.function.__annotations__["return"].model_json_schema()

    def __call__(self, request: Call, arguments: dict[str, Any]) -> BaseModel:
        given = self._read(arguments)
        self._admit(request, given)
        result = self.function(request, given)
        self._admit(request, given)  # a share may have ended while the tool waited
        return result

    def _read(self, arguments: dict[str, Any]) -> Given:
        try:
            return self.arguments.model_validate(arguments)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].rstrip('.')}." for fault in error.errors())
            known = ", ".join(self.input_schema["properties"]) or "no arguments"
            raise HttpError(422, f"{' '.join(faults)} {self.name} takes {known}.") from None

    def _admit(self, request: Call, given: Given) -> None:
        if isinstance(given, OfReport):
            try:
                request.query = access_to(request.auth, given.id, self.needs).query
            except Http404:
                raise HttpError(404, "You have no report with that id. search_library lists yours.") from None
