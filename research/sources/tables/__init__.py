"""The tables in stored texts as typed SQL tables, and read-only queries over them."""

from research.sources.tables.catalogue import Catalogue, Document
from research.sources.tables.results import Behind, QueryFailed, Result
from research.sources.tables.table import Column, Table

__all__ = ["Behind", "Catalogue", "Column", "Document", "QueryFailed", "Result", "Table"]
