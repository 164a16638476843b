"""Every table's rows as lines of JSON, in a form that SQLite and PostgreSQL both take."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from research.models import Heartbeat
from research.models.fields import MessageField

Table = type[Model]
_NOT_CARRIED = ("auth", "contenttypes", "sessions")  # migrations make the first two; a session dies with its secret key
_BATCH = 100


def carried_tables(of: Apps = apps) -> list[Table]:
    every = (table for table in of.get_models(include_auto_created=True) if table._meta.label != Heartbeat._meta.label)
    return [table for table in every if table._meta.app_label not in _NOT_CARRIED]


def schema_version() -> list[str]:
    carried = {table._meta.app_label for table in carried_tables()}
    return sorted(f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations() if app in carried)


def dump_rows(table: Table) -> Iterator[bytes]:
    """Not Django's serializers, which cut times to milliseconds and load one row a statement."""
    messages = [field for field in table._meta.fields if isinstance(field, MessageField)]
    for row in table._base_manager.order_by("pk").values().iterator(_BATCH):
        row |= {field.name: field.get_prep_value(row[field.name]) for field in messages}
        yield json.dumps(row, default=str).encode() + b"\n"


def load_rows(table: Table, lines: Iterable[bytes]) -> None:
    """In SQL, because saving a model would stamp its `created` with the present."""
    fields, quote = table._meta.concrete_fields, connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(table._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"

    def values(row: dict[str, Any]) -> list[Any]:
        return [field.get_db_prep_save(field.to_python(row[field.attname]), connection) for field in fields]

    rows = map(values, map(json.loads, lines))
    with connection.cursor() as cursor:
        while batch := list(islice(rows, _BATCH)):
            cursor.executemany(insert, batch)
