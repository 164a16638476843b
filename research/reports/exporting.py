"""One revision as a file."""

import json
from dataclasses import replace
from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from research.access import Visitor
from research.exports.formats import ALL_FORMATS, ExportOptions, file_name
from research.exports.report import Report
from research.models import Approval, DraftRevision, Query
from research.refusal import Refused
from research.reports.citations import build_report, run_as_json, why_partial
from research.reports.coverage import Coverage

EXPORT_FORMATS = (*ALL_FORMATS, "json")


class Export(NamedTuple):
    content: bytes
    content_type: str
    file_name: str


def export(
    query: Query, revision: DraftRevision | None, format: str, evidence: bool = False, reader: Visitor | None = None
) -> Export:
    """Without a revision, the report; a draft is never passed off as that. JSON is then the whole run."""
    if format not in EXPORT_FORMATS:
        raise Refused(_("There is no such format. Choose one of %(formats)s.") % {"formats": ", ".join(EXPORT_FORMATS)})
    name = file_name(str(query), format)
    if revision and revision.pk != query.report_id:
        name = name.replace(".", f"-r{revision.number}.")
    if format == "json":
        text = json.dumps(run_as_json(query, revision, reader), ensure_ascii=False, indent=2)
        return Export(text.encode(), "application/json", name)
    revision = revision or query.report
    if revision is None:
        raise Refused(_("This run has no report to export. Name one of its revisions, or export it as JSON."))
    return Export(_write(_report(query, revision, reader), format, evidence), ALL_FORMATS[format].content_type, name)


def _report(query: Query, revision: DraftRevision, reader: Visitor | None) -> Report:
    coverage = Coverage(query, revision, reader, until=revision.created)
    report = replace(build_report(query, revision), mentions=tuple(entry.mention for entry in coverage.entries))
    if approval := Approval.objects.filter(revision=revision).first():
        partial = why_partial(revision) if approval.is_partial else ""
        return replace(report, title=approval.title, answer=approval.answer, partial=partial)
    return report


def _write(report: Report, format: str, evidence: bool) -> bytes:
    if format != "pdf":
        return ALL_FORMATS[format].write(report, ExportOptions(evidence))
    from research.exports.pdf_fonts import FontError  # brings in Typst, which is slow to import

    try:
        return ALL_FORMATS[format].write(report, ExportOptions(evidence, settings.REDRAFT_PDF_FONT))
    except FontError as error:
        raise Refused(f"{error} The setting is REDRAFT_PDF_FONT.") from error
