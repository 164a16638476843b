"""Stars, and the words by which a report is found, held in the database's own full-text index."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, models
from django.db.models.expressions import RawSQL

Forms = tuple[tuple[str, bool], ...]  # the terms of one word, each with whether it may be just a beginning
_TABLE, _FTS = "research_searchtext", "research_searchtext_fts"
_ADD = f"INSERT INTO {_FTS}(rowid, terms) VALUES (new.id, new.terms);"
_DROP = f"INSERT INTO {_FTS}({_FTS}, rowid, terms) VALUES ('delete', old.id, old.terms);"
_TRIGGERS = {"INSERT": _ADD, "DELETE": _DROP, "UPDATE": _DROP + _ADD}


class Star(models.Model):
    query = models.ForeignKey("Query", models.CASCADE, related_name="stars")
    user = models.ForeignKey("User", models.CASCADE, related_name="stars")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "query"], name="one_star_a_person")]

    def __str__(self) -> str:
        return str(self.query)


class TermsField(models.TextField):
    """Terms with spaces between them. Neither database splits Chinese or Japanese, so they come ready cut."""

    def db_type(self, connection: Any) -> str:
        return "tsvector" if connection.vendor == "postgresql" else "text"


class TermsIndex(models.Index):
    """GIN on PostgreSQL; on SQLite an FTS5 table that triggers keep in step."""

    def create_sql(self, model: Any, schema_editor: Any, using: str = "", **options: Any) -> Any:
        if schema_editor.connection.vendor == "postgresql":
            return super().create_sql(model, schema_editor, using=" USING gin", **options)
        schema_editor.deferred_sql.extend(
            f"CREATE TRIGGER IF NOT EXISTS {_FTS}_{event.lower()} AFTER {event} ON {_TABLE} BEGIN {action} END"
            for event, action in _TRIGGERS.items()
        )
        return (
            f"CREATE VIRTUAL TABLE IF NOT EXISTS {_FTS} USING fts5(terms, content={_TABLE}, content_rowid=id, "
            "detail=none, columnsize=0, tokenize=\"ascii tokenchars '._'\")"
        )


class SearchText(models.Model):
    query = models.OneToOneField("Query", models.CASCADE, related_name="search_text")
    terms = TermsField()

    class Meta:
        indexes = [TermsIndex(fields=["terms"], name="search_terms")]

    def __str__(self) -> str:
        return str(self.query)

    @staticmethod
    def queries_with(words: Sequence[Forms]) -> RawSQL:
        """The ids of the queries that have all these words, each in any of its forms."""
        if connection.vendor == "postgresql":
            each = (" | ".join(f"'{term}'{':*' * is_prefix}" for term, is_prefix in forms) for forms in words)
            wanted = " & ".join(f"({word})" for word in each)
            # Shown a common word, the planner would skip the index and unpack every row. The subquery hides it.
            return RawSQL(f"SELECT query_id FROM {_TABLE} WHERE terms @@ (SELECT %s::tsquery)", [wanted])
        each = (" OR ".join(f'"{term}"{"*" * is_prefix}' for term, is_prefix in forms) for forms in words)
        wanted = " AND ".join(f"({word})" for word in each)
        # The plus has SQLite walk the narrow index on query_id, where it would fetch each wide row by its id.
        return RawSQL(f"SELECT query_id FROM {_TABLE} WHERE +id IN (SELECT rowid FROM {_FTS}(%s))", [wanted])

    @staticmethod
    def drop_deleted_terms() -> None:
        """FTS5 only marks a term as deleted, until its segments are merged."""
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                cursor.execute(f"INSERT INTO {_FTS}({_FTS}) VALUES ('optimize')")
