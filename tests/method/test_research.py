"""One hop follows another, and what is read and found is not thrown away."""

from tests.method.analyst import lines_in, look, usual
from tests.method.bench import ARTICLES, Bench, one_section, small

LEASE = "The lease refers to the Annex for its notice period."
ANNEX = "The notice period is 90 days."
PAPERS = {"lease.md": LEASE, "annex.md": ANNEX}


def opening(name):
    return {"question": f"What does {name} say?", "lookups": [look("open", source=name)]}


def test_the_planner_sees_the_catalogue_and_the_questions_see_how_much_of_it_is_read():
    bench = Bench(small(at_once=1), PAPERS, question=opening("lease.md")).work()
    assert all(name in bench.model.prompts("plan")[0].user for name in PAPERS)
    shares = [{source["address"]: source["share"] for source in q["shelf"]} for q in bench.model.inputs("question")]
    assert shares == [{"lease.md": 0, "annex.md": 0}, {"lease.md": 100, "annex.md": 0}]


def test_a_question_sees_earlier_answers_and_can_follow_their_leads():
    def question(inputs):
        return opening(next((lead for earlier in inputs["history"] for lead in earlier["leads"]), "lease.md"))

    def answer(inputs):
        return usual("answer", inputs) | {"leads": ["annex.md"]}

    bench = Bench(small(at_once=1), PAPERS, question=question, answer=answer).work()
    assert all(text in bench.model.prompts("question")[1].user for text in (LEASE, "What does lease.md say?"))
    assert f"{ANNEX} [2]" in bench.markdown


def test_the_look_ups_of_all_variants_are_made():
    bench = Bench(small(questions=1, question=(2, 0)), PAPERS, question=lambda q: opening([*PAPERS][q["variant"]]))
    assert [lookup.source for lookup in bench.work().shelf.errands[0].lookups] == [*PAPERS]
    assert LEASE in bench.markdown and ANNEX in bench.markdown


def test_a_variant_that_would_ask_nothing_does_not_silence_another():
    def question(inputs):
        return usual("question", inputs) if inputs["variant"] else {"question": "", "covered": True}

    findings = Bench(small(questions=4, at_once=1, question=(2, 0)), question=question).work().run.findings
    assert [finding.question[:7] for finding in findings] == ["What of"] * 4


def test_an_answer_may_take_a_further_turn_of_tools_and_no_more_than_it_is_allowed():
    def answer(inputs):
        return usual("answer", inputs) | {"lookups": [look("open", source="annex.md")]}

    bench = Bench(small(questions=1, tool_turns=1), PAPERS, question=opening("lease.md"), answer=answer).work()
    first, second = bench.model.inputs("answer")
    assert (first["may_look"], second["may_look"], second["known"]) == (True, False, [LEASE])
    assert f"{LEASE} [1] {ANNEX} [2]" in bench.markdown


def test_the_model_hears_of_a_look_up_that_failed_and_can_try_another():
    def answer(inputs):
        return usual("answer", inputs) | {"lookups": [look("open", source="annex.md")] * bool(inputs["notes"])}

    bench = Bench(small(questions=1), PAPERS, question=opening("appendix.md"), answer=answer).work()
    assert "There is no appendix.md." in bench.model.prompts("answer")[0].user
    assert ANNEX in bench.markdown


def test_what_the_first_turn_found_stands_if_the_next_fails():
    def answer(inputs):
        return usual("answer", inputs) | {"lookups": [look("open", source="annex.md")]} if inputs["may_look"] else "?"

    assert LEASE in Bench(small(questions=1), PAPERS, question=opening("lease.md"), answer=answer).work().markdown


def test_no_passage_is_read_twice_unasked_though_questions_search_at_once():
    same = {"question": "What of pumps?", "lookups": [look("search", "pumps")]}
    bench = Bench(small(questions=6), question=same).work()
    read = [text for inputs in bench.model.inputs("answer") for _, text in lines_in(inputs)]
    assert len(bench.model.inputs("answer")) == 6
    assert all(read.count(text) <= sum(each.count(text) for each in ARTICLES.values()) for text in read)


def test_a_passage_that_is_asked_for_is_read_again_and_its_facts_are_not_doubled():
    bench = Bench(small(at_once=1), PAPERS, question=opening("lease.md")).work()
    assert [lines_in(inputs) for inputs in bench.model.inputs("answer")] == [[(1, LEASE)]] * 2
    assert len(bench.run.facts) == 1


def test_an_answer_has_as_many_facts_as_it_needs():
    facts = [f"Depot {name} holds {100 + n} pumps." for n, name in enumerate(f"Nor{c}" for c in "abcdefghijklmnopqr")]
    bench = one_section(" ".join(facts))
    assert all(f"{fact} [1]" in bench.markdown for fact in facts)


def test_a_fact_may_join_sentences():
    source = ["Korvo makes the K2.", "It has been based in Oslo since the war.", "That pump costs 900 euros."]
    joined = "Korvo's K2 pump costs 900 euros."
    bench = one_section(" ".join(source), answer={"facts": [{"sentences": [1, 3], "fact": joined}]})
    assert bench.quoted(bench.draft.section("part1").claims[0]) == source[::2]
    assert f"{joined} [1]\n" in bench.markdown


def test_a_fact_goes_to_the_section_that_needs_it():
    facts = {"facts": [{"sentences": [1], "fact": LEASE, "section": 2}]}
    bench = Bench(small(questions=1), PAPERS, question=opening("lease.md"), answer=facts).work()
    assert bench.run.findings[0].section_id == "part1"
    assert f"## Noise\n\n{LEASE} [1]" in bench.markdown
