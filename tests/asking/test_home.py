import re

import pytest

from research.llm.builtin import catalogue
from research.method.options import choose_options
from research.models import Collection, Installation, Job, Query, Upload
from research.models.queries import LONGEST_QUESTION
from research.sources.web.scope import Scope
from tests.api.conftest import Caller
from tests.documents.conftest import file, read_all
from tests.driving import begin, research, work
from tests.markup import on_one_line

pytestmark = pytest.mark.usefixtures("db", "standins")
ASKED = {"question": "Should our city adopt heat pumps?", "depth": "quick", "web": "on"}
EVERYTHING = ASKED | {
    "depth": "deep",
    "review_plan": "on",
    "words": "900",
    "audience": "councillors",
    "language": "ja",
    "questions": "4",
    "at_once": "2",
    "evolve_answer": " 2 / 0",
    "max_tokens": "900000",
    "max_minutes": "5",
    "allow": "https://www.Good.example/news, .gov\r\n",
    "block": "bad.example",
    "days": "30",
    "region": "jp",
    "must_read": "good.example/a,b\r\nhttps://good.example/c, https://good.example/c",
}


def checked_depth(page):
    return re.search(r'name="depth" value="(\w+)" checked', on_one_line(page))[1]


def test_a_question_starts_a_run_and_opens_it(signed_in, owner):
    assert checked_depth(signed_in.get("/").text) == "standard"
    response = signed_in.post("/", ASKED)
    query = Query.objects.get()
    assert response.url == query.get_absolute_url()
    assert (query.owner, query.status, query.depth) == (owner, "running", "quick")


def test_asking_needs_an_account(client):
    assert client.post("/", ASKED).url.startswith("/accounts/")
    assert not Query.objects.exists()


def test_every_option_reaches_the_run(signed_in):
    signed_in.post("/", EVERYTHING)
    query = Query.objects.get()
    run, options = query.current_pass, query.current_pass.options
    assert (options.words, options.audience, options.language, options.review_plan) == (900, "councillors", "ja", True)
    assert (options.questions, options.at_once, options.answer, options.plan) == (4, 2, (2, 0), (3, 1))
    assert (run.max_tokens, run.max_seconds) == (900_000, 300)
    assert query.scope == Scope(("good.example", "gov"), ("bad.example",), 30, "jp")
    assert query.must_read == ["https://good.example/a,b", "https://good.example/c"]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"question": " \r\n"}, "The question is empty"),
        ({"question": "x" * (LONGEST_QUESTION + 1)}, "the most is 10000"),
        ({"web": ""}, "nothing to research in"),
        ({"depth": "bottomless"}, "not one of the available"),
        ({"questions": "0"}, "greater than or equal to 1"),
        ({"evolve_plan": "many"}, "as in 3/1"),
        ({"allow": "ftp://a.example"}, "is not a site"),
        ({"must_read": "the annual report"}, "is not a web page"),
        ({"max_cost": "2"}, "needs the model&#x27;s prices"),
        ({"max_cost": "nan"}, "Enter a number"),
        ({"collections": "none"}, "not a valid"),
    ],
)
def test_a_mistake_is_named_and_what_was_typed_stays(signed_in, wrong, message):
    typed = ASKED | {"audience": "<b>councillors"} | wrong
    response = signed_in.post("/", typed)
    assert response.status_code == 400
    assert message in response.text
    assert f">\n{typed['question']}</textarea>" in response.text
    assert 'value="&lt;b&gt;councillors"' in response.text
    assert not Query.objects.exists()


def test_someone_elses_collection_cannot_be_chosen(signed_in, outsider):
    theirs = Collection.objects.create(owner=outsider, name="Secrets")
    response = signed_in.post("/", ASKED | {"collections": theirs.pk})
    assert response.status_code == 400
    assert "Secrets" not in response.text


def test_attached_files_become_a_private_collection_that_the_run_reads(signed_in, owner):
    signed_in.post("/", ASKED | {"web": "", "questions": 2, "attachments": [file("notes.md"), file("empty.txt", "")]})
    read_all()
    query = work(Query.objects.get())
    assert (query.status, query.sources.get().url) == ("complete", "notes.md")
    assert query.collections.values_list("owner", "team", "is_attachment").get() == (owner.pk, None, True)


@pytest.mark.parametrize("documents", ["", "attachments", "collections"])
@pytest.mark.parametrize("was_chosen", [False, True])
def test_documents_reach_a_search_only_if_the_person_chose_the_web(signed_in, owner, documents, was_chosen):
    preset = signed_in.get("/").context["form"]["web_is_preset"].value()
    given = {"attachments": file("notes.md"), "collections": Collection.objects.create(owner=owner, name="Bids").pk}
    chosen = {documents: given[documents]} if documents else {}
    signed_in.post("/", ASKED | chosen | {"web_is_preset": preset and not was_chosen})
    assert Query.objects.get().use_web == (was_chosen or not documents)


@pytest.mark.parametrize(("said", "uses_web"), [({}, False), ({"web": True}, True)])
def test_the_api_searches_the_web_beside_documents_only_when_told_to(owner, said, uses_web):
    documents = {"collections": [str(Collection.objects.create(owner=owner, name="Bids").pk)]}
    Caller(owner)("post", "/queries", {"question": "Who bid?"} | documents | said, status=201)
    assert Query.objects.get().use_web == uses_web


def test_a_refused_question_keeps_no_attachment_and_says_so(signed_in):
    assert (
        "Attach your files again" in signed_in.post("/", ASKED | {"max_cost": 2, "attachments": file("notes.md")}).text
    )
    assert not Collection.objects.exists()
    assert not Upload.objects.exists()


def test_asking_again_from_a_report_gives_the_same_run(signed_in, owner):
    signed_in.post("/", EVERYTHING | {"collections": Collection.objects.create(owner=owner, name="Heating").pk})
    first = Query.objects.get()
    form = signed_in.get(f"/?from={first.pk}").context["form"]
    signed_in.post("/", {field.name: field.value() for field in form if field.value()})
    second = Query.objects.exclude(pk=first.pk).get()
    facts = [
        (q.question, q.scope, q.must_read, q.collections.get(), q.current_pass.options, q.current_pass.max_seconds)
        for q in (first, second)
    ]
    assert facts[0] == facts[1]


def test_asking_again_keeps_a_length_that_was_set_to_the_depths_own(signed_in, owner):
    usual = choose_options("quick")
    queries = [begin(owner, options=usual), begin(owner, words=usual.words)]
    forms = [signed_in.get(f"/?from={query.pk}").context["form"] for query in queries]
    assert [form["words"].value() for form in forms] == [None, usual.words]


def test_a_report_that_one_may_not_see_fills_nothing(signed_in, outsider):
    assert [signed_in.get(f"/?from={given}").status_code for given in (begin(outsider).pk, "nonsense")] == [404, 404]


def test_with_the_built_in_model_quick_is_the_default_and_the_download_is_named(
    signed_in, no_model_set, settings, monkeypatch, tmp_path
):
    settings.MODEL_DIR, model = tmp_path, catalogue.CANDIDATES[0]
    monkeypatch.setattr(catalogue, "choose", lambda wanted: model)
    page = signed_in.get("/").text
    assert checked_depth(page) == "quick"
    assert f"{model.name}, from huggingface.co: {model.download / 1e9:.1f} GB" in page
    catalogue.kept_file(model.name, tmp_path).touch()
    assert "is on this machine" in signed_in.get("/").text


def test_estimates_come_from_past_calls_to_the_same_model(signed_in, settings):
    def estimate(**options):
        return signed_in.get("/estimates/", {"depth": "quick"} | options).context["estimate"]

    assert "No estimate" in signed_in.get("/").text
    research()
    Job.objects.update(seconds=10)
    Installation.objects.update(input_price=2, output_price=2)
    quick = estimate()
    assert quick.seconds == 10 * (2 + 2 * 4 + 2 + 10)  # plan and draft, two waves, the last revision, the report
    assert quick.cost == pytest.approx(2 * quick.tokens / 1e6, rel=1e-3)
    assert estimate(questions=12).seconds > quick.seconds
    assert re.search(r"About \d+ minutes and \$\d+\.\d\d", signed_in.get("/").text)
    Installation.objects.update(max_model_calls=1)
    assert estimate().seconds > quick.seconds
    settings.REDRAFT_MODEL = "another"
    assert estimate().is_a_guess and not quick.is_a_guess


def test_a_key_alone_shows_a_likely_cost_and_time_before_any_run(signed_in, settings):
    settings.OPENAI_BASE_URL = settings.REDRAFT_MODEL = ""
    page = signed_in.get("/")
    assert re.search(r"About \d+ minutes and \$\d+\.\d\d · a first guess", on_one_line(page.text))
    settings.REDRAFT_FAST_MODEL = "gpt-6.1-terra"
    assert signed_in.get("/").context["estimate"].cost > 1.5 * page.context["estimate"].cost
