"""One revision as a file."""

import json
from dataclasses import replace
from typing import NamedTuple

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from research.access import Visitor, teams_of
from research.audit import Action, record
from research.drafts.draft import Block, Draft, Section, Sentence, State
from research.exports.formats import ALL_FORMATS, ExportOptions, file_name
from research.exports.report import Report
from research.models import DraftRevision, Query, WordTemplate
from research.refusal import Refused
from research.reports.as_json import run_as_json
from research.reports.building import build_report, with_originals
from research.reports.coverage import Coverage
from research.reports.frame import Frame
from research.text.messages import render

EXPORT_FORMATS = (*ALL_FORMATS, "json")


class Export(NamedTuple):
    content: bytes
    content_type: str
    file_name: str


def export(
    query: Query,
    revision: DraftRevision | None,
    format: str,
    evidence: bool = False,
    reader: Visitor | None = None,
    template: bytes = b"",
) -> Export:
    """Without a revision, the report; a draft is never passed off as that. JSON is then the whole run."""
    if format not in EXPORT_FORMATS:
        raise Refused(_("There is no such format. Choose one of %(formats)s.") % {"formats": ", ".join(EXPORT_FORMATS)})
    approval = Frame(query, shown := revision or query.report).approval
    name = file_name(approval.title if approval else str(query), format)
    if shown and (approval or shown.pk != query.report_id):
        name = name.replace(".", f"-r{shown.number}.")
    if format == "json":
        text = json.dumps(run_as_json(query, revision, reader), ensure_ascii=False, indent=2)
        record(Action.EXPORTED, query.pk, format=format, revision=revision and revision.number)
        return Export(text.encode(), "application/json", name)
    revision = revision or query.report
    if revision is None:
        raise Refused(_("This run has no report to export. Name one of its revisions, or export it as JSON."))
    content = _write(_report(query, revision, reader), format, evidence, template)
    record(Action.EXPORTED, query.pk, format=format, revision=revision.number)
    return Export(content, ALL_FORMATS[format].content_type, name)


def _report(query: Query, revision: DraftRevision, reader: Visitor | None) -> Report:
    coverage = Coverage(query, revision, reader, until=revision.created)
    return replace(
        with_originals(build_report(query, revision), query, reader),
        mentions=tuple(entry.mention for entry in coverage.entries),
    )


def templates_of(reader: Visitor) -> QuerySet[WordTemplate]:
    return WordTemplate.objects.filter(team__in=teams_of(reader)).select_related("team").defer("encoded")


def template_of(reader: Visitor, team_id: int | None) -> bytes:
    template = templates_of(reader).filter(team=team_id).first() if team_id else None
    if team_id is not None and not template:
        raise Refused(_("None of your teams has that Word template. Choose another, or none."))
    return template.content if template else b""


def try_template(content: bytes) -> None:
    """So that a bad one is refused when it is given, and not at a later export."""
    from research.exports.word_template import NOT_WORD, TemplateError  # brings in python-docx

    rows = tuple(Sentence("", text, state=State.ANALYSIS) for text in ("A | B", "a | 1", "b | 2", "c | 3"))
    report = Report("", Draft((Section("", "A", (Block("", "table", rows), Block("", "item", rows[:1], "1."))),)))
    try:
        _write(report, "docx", False, content or b" ")
    except Exception as error:  # a damaged file fails in whichever way python-docx happens to
        raise Refused(render(error.args[0] if isinstance(error, TemplateError) else NOT_WORD, _)) from error


def _write(report: Report, format: str, evidence: bool, template: bytes) -> bytes:
    if format != "pdf":
        return ALL_FORMATS[format].write(report, ExportOptions(evidence, template=template))
    from research.exports.pdf_fonts import FontError  # brings in Typst, which is slow to import

    try:
        return ALL_FORMATS[format].write(report, ExportOptions(evidence, settings.REDRAFT_PDF_FONT))
    except FontError as error:
        raise Refused(f"{error} The setting is REDRAFT_PDF_FONT.") from error
