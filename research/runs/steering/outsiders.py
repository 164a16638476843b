"""Whoever says what to look for can have any part of a file quoted, even by a pass that someone else begins later."""

from collections.abc import Collection

from research.models import Pass, Query


def outsiders_sections(query: Query, closed: Collection[str] = ()) -> set[str]:
    """Those added, or first researched, by someone who could see less than a pass that keeps from `closed` reads."""
    passes = list(query.passes.order_by("-pk"))
    confined = [each for each in passes if not set(each.closed) <= set(closed)]
    if not confined:
        return set()
    added = {id_ for each in confined if each.kind == Pass.Kind.FOLLOW_UP for id_ in each.progress.focus or ()}
    first_found = dict(query.qa_pairs.exclude(facts=[]).order_by("-number").values_list("section_id", "created"))
    finders = {id_: next((each for each in passes if each.created <= at), None) for id_, at in first_found.items()}
    return added | {id_ for id_, finder in finders.items() if finder in confined}
