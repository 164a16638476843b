"""Translates the report or a passage. Every sentence keeps its id and citations, and is checked again."""

from dataclasses import replace

from research.drafts.draft import Draft, Section
from research.drafts.selection import Selection
from research.method.jobs import Jobs
from research.method.state import Run
from research.method.steps.instruction import Intent
from research.method.steps.translate import applied, texts_of, translations
from research.method.writers.conversation import vetting

_LONGEST_TITLE = 160


def translated(run: Run, jobs: Jobs, key: str, instruction: str, intent: Intent, selection: Selection | None) -> Draft:
    """A sentence that fails the check only in translation is translated once more, and then stays, marked."""
    before = run.draft
    if selection:
        text = Draft(tuple(Section(part.id, "", part.blocks) for part in selection.cut(before)))
    else:
        text = replace(before, title=before.title or run.title or " ".join(run.request.split())[:_LONGEST_TITLE])

    def laid_in(done: dict[str, str]) -> Draft:
        new = applied(text, done, intent.language)
        if not selection:
            return replace(new, language=intent.language)
        pairs = zip(selection.cut(before), new.sections, strict=True)
        return selection.paste(before, (replace(old, blocks=part.blocks) for old, part in pairs))

    def checked(name: str, draft: Draft) -> Draft:
        """Against the new headings, as these assert no more than the old."""
        titles = {section.id: section.title for section in draft.sections}
        base = replace(before, sections=tuple(replace(s, title=titles[s.id]) for s in before.sections))
        return vetting.checked(run, jobs, f"{key}/{name}", base, draft)[0]

    done = translations(jobs, f"{key}/write", dict.fromkeys(texts_of(text), ""), instruction, intent)
    draft = checked("first", laid_in(done))
    pairs = ((old, new) for old, new in zip(before.claims, draft.claims, strict=True) if new.is_noise > old.is_noise)
    faults = {old.text: f"{new.text} ({new.reason})" for old, new in pairs if old.text in done}
    if not faults:
        return draft
    return checked("second", laid_in(done | translations(jobs, f"{key}/again", faults, instruction, intent)))
