"""Drives the method in memory, as the engine does over rows: advance, perform one job, and advance again."""

import json
from dataclasses import replace

from research.drafts import edit
from research.drafts.draft import State
from research.drafts.grounds import cut_adrift, disown, follow_premises
from research.evidence.facts import Fact, Passage
from research.exports.markdown import write_markdown
from research.exports.report import Quote, Reference, Report
from research.method import loop
from research.method.jobs import Jobs, Outcome, flow_of
from research.method.judging import judge
from research.method.options import choose_options
from research.method.perform import perform
from research.method.ports import BadReply, Brief
from research.method.state import Progress, Run, RunFailed, Wish
from research.method.step import step_named
from research.text.quotes import source_of
from tests.method.analyst import SECTIONS, Analyst, lines_in
from tests.method.shelf import Shelf, article

REQUEST = "Should our city adopt heat pumps?"
ARTICLES = {name: article(name) for name in ("costs.md", "noise.md", "trials.md")}
_BRIEF_ID = 99
_MOST_JOBS = 2000


def small(depth="quick", **overrides):
    return choose_options(depth, **({"questions": 2, "words": 500, "reading": 300} | overrides))


class Verdicts(dict):
    def recall(self, keys):
        return {key: self[key] for key in keys if key in self}

    keep = dict.update


class Bench:
    def __init__(self, options=None, texts=ARTICLES, request=REQUEST, given="", **script):
        """`given` is a statement that the request opens with. `script` is the `Analyst`'s."""
        self.model, self.shelf, self.verdicts = Analyst(**script), Shelf(texts), Verdicts()
        self.run = Run(options or small(), Progress(), f"{given} {request}".strip(), name="pass1")
        if given:
            brief = Passage(source_id=_BRIEF_ID, origin=_BRIEF_ID, title="The brief", start=0, text=given)
            self.run.given = [Fact(text=given, quotes=[brief.quote(0, len(given))])]
        self.history = []  # every draft, each with its revision or, if a person made it, None
        self.ready, self.outcomes = [], {}
        self.instructions = self.run.instructions
        self.is_paused, self.failure = False, ""
        self.advance()

    def advance(self, ended=None):
        if self.is_paused or self.failure or self.run.outcome:
            return
        busy = {flow_of(job.key) for job in self.ready} if ended else set()
        if ended and flow_of(ended.key) in busy and not ended.inputs.get("has_rounds"):
            return
        # Only what the engine stores outlives an advance.
        progress = Progress.model_validate_json(self.run.progress.model_dump_json())
        run = self.run = replace(self.run, progress=progress, revisions=[], abandoned=[])
        jobs = Jobs(lambda flow: self.outcomes.get(flow, {}), busy - {flow_of(ended.key)} if ended else busy)
        try:
            loop.advance(run, jobs)
        except RunFailed as error:
            self.failure = str(error)
        run.wishes = []
        for job in [job for job in self.ready if flow_of(job.key) in run.abandoned]:
            self.ready.remove(job)
            del self.outcomes[flow_of(job.key)][job.key]
        for job in jobs.ready:
            self.ready.append(job._replace(inputs=_stored(job.inputs)))
            self.outcomes.setdefault(flow_of(job.key), {})[job.key] = Outcome(finished=False)
        self.history += [(revision.draft, revision) for revision in run.revisions]

    def do(self, job, error=""):
        """Ends a job: with `error` if there is one, and otherwise by performing it."""
        try:
            outcome = Outcome(True, error=error) if error else Outcome(True, _stored(self._perform(job)))
        except BadReply as bad:
            outcome = Outcome(True, error=str(bad))
        self.ready.remove(job)
        self.outcomes[flow_of(job.key)][job.key] = outcome
        self.advance(job)

    def _perform(self, job):
        if job.task in ("survey", "search"):
            return getattr(self.shelf, job.task)(job.inputs)
        options, step = self.run.options, step_named(job.task)
        told = tuple(self.instructions)
        brief = Brief(self.run.request, "1 May 2025", options.language, options.audience, options.short, told)
        if step.verdict:
            return judge(self.model, brief, step, job.inputs, self.verdicts)
        return perform(self.model, brief, step, job.inputs)

    def work(self, until="", holding=lambda job: False):
        """Does the jobs in order, but for those that it is `holding`, until one of the task `until` is ready."""
        for _ in range(_MOST_JOBS):
            free = [job for job in self.ready if not holding(job)]
            if self.run.outcome or self.failure or not free or any(job.task == until for job in self.ready):
                return self
            self.do(free[0])
        raise AssertionError("The run never ended.")

    def wish(self, kind, ids=()):
        self.run.wishes.append(Wish(kind=kind, ids=list(ids)))
        self.advance()

    def instruct(self, text):
        self.instructions.append(text)
        self.wish("instruct")

    def retype(self, block, change):
        numbers = {quote: source_of(quote) for quote in self.run.quotes}
        text = change(edit.editable_text(block, numbers))
        self.change_by_hand(edit.edit(self.draft, self.draft, block.id, text, numbers, "Ada"))

    def change_by_hand(self, draft):
        earlier = set(self.draft.claims)
        draft, rechecks = follow_premises(self.draft, draft)
        rechecks += cut_adrift(self.draft, draft)
        self._record(draft)
        self.wish("edit", [*rechecks, *(c.id for c in draft.claims if c.state == State.UNCHECKED and c not in earlier)])

    def exclude(self, source_id):
        self.run.excluded |= {source_id}
        before = self.draft
        self._record(disown(before, self.run.excluded)[0])
        self.wish("mend", [s.id for s in before.sections if s != self.draft.section(s.id) and self.run.item(s.id)])

    def _record(self, draft):
        self.run.draft = draft
        self.history.append((draft, None))

    def resume(self):
        self.is_paused = False
        self.advance()

    @property
    def draft(self):
        return self.run.draft

    def revisions(self, kind):
        return [revision for _, revision in self.history if revision and revision.kind == kind]

    def said(self, section_id="part1"):
        return [(claim.text, claim.state) for claim in self.draft.section(section_id).claims]

    def quoted(self, claim):
        return [self.run.quotes[quote].text for quote in claim.cites]

    @property
    def report(self):
        assert self.run.outcome in ("complete", "partial")
        quotes = {id_: Quote(q.text, Reference(source_of(id_), q.title)) for id_, q in self.run.quotes.items()}
        return Report(self.run.title or self.run.request, self.draft, quotes, answer=self.run.progress.answer)

    @property
    def markdown(self):
        """The exported report, with each citation as its source's number alone."""
        return write_markdown(self.report).replace("](#references)", "").replace("[[", "[")


def every_line(inputs):
    return {"facts": [{"sentences": [number], "fact": text} for number, text in lines_in(inputs)]}


def one_section(sources, written=None, **arguments):
    """A finished run of one question and one section. The sources' sentences are its facts, in their order."""
    texts = {f"source{n}.md": text for n, text in enumerate([sources] if isinstance(sources, str) else sources, 1)}
    plan = {"title": "Heat pumps", "sections": SECTIONS[:1]}
    question = {"question": "What is so?", "lookups": [{"tool": "open", "source": name} for name in texts]}
    script = {"plan": plan, "question": question, "answer": every_line, "report": written}
    return Bench(small(questions=1, reading=4000), texts, **script | arguments).work()


def _stored(value):
    return json.loads(json.dumps(value))
