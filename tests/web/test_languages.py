"""The catalogues, and pages and pushes in their reader's language."""

import io
import re
from datetime import UTC, datetime
from functools import cache

import pytest
from asgiref.sync import sync_to_async
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po
from django.conf import settings
from django.utils import translation
from lxml import html

from research.drafts.draft import State
from research.models import Query
from research.teams.links import create_link
from research.text.languages import LANGUAGES
from research.web.live.prose import STATE_NAMES
from tests.markup import on_one_line
from tests.processes import ROOT
from tests.teams.cast import client_of, socket_of

TRANSLATED = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
KEYWORDS = DEFAULT_KEYWORDS | {f"{name}_lazy": form for name, form in DEFAULT_KEYWORDS.items()}
KEYWORDS["Message"] = (2,)
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[.\d]*[sdf%]|%|\{\w+\}|</?\w+>")
JAPANESE = {"Accept-Language": "ja-JP,ja;q=0.9,en;q=0.8"}


@pytest.fixture(autouse=True)
def english_afterwards():
    """A request leaves its language active in the test's thread."""
    yield
    translation.deactivate()


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def entries(language, suffix="po"):
    """The translations by context and English forms. Fuzzy ones are left out, as compiling leaves them out."""
    path = settings.LOCALE_PATHS[0] / translation.to_locale(language) / "LC_MESSAGES" / f"django.{suffix}"
    with path.open("rb") as file:
        messages = [message for message in (read_po if suffix == "po" else read_mo)(file) if message.id]
    contexts = (m.context.decode() if isinstance(m.context, bytes) else m.context for m in messages)
    return {(c, forms(m.id)): forms(m.string) for c, m in zip(contexts, messages, strict=True) if not m.fuzzy}


@cache
def marked_texts():
    sources = [path.read_text("utf-8") for part in ("config", "research") for path in (ROOT / part).rglob("*.py")]
    for path in (path for path in (ROOT / "templates").rglob("*") if path.suffix in (".html", ".txt")):
        sources.append(re.sub(r"(?m)^ +", "", translation.templatize(path.read_text("utf-8"))))
    found = (
        extract("python", io.BytesIO(code.encode()), KEYWORDS)
        for code in sources
        if re.search(r"gettext|_\(|Message\(", code)
    )
    return {(context, forms(text)) for each in found for _, text, _, context in each}


def page_of(response):
    return html.fromstring(on_one_line(response.text))


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_catalogue_translates_exactly_the_marked_texts(language):
    translated = {key for key, texts in entries(language).items() if all(texts)}
    assert not marked_texts() - translated, "Translate these; docs/architecture.md says how."
    assert not translated - marked_texts(), "These are no longer used. Run makemessages."


@pytest.mark.parametrize("language", TRANSLATED)
def test_translations_keep_their_placeholders_and_tags(language):
    for (_, english), texts in entries(language).items():
        for text in texts:
            assert sorted(PLACEHOLDER.findall(text)) == sorted(PLACEHOLDER.findall(english[-1])), english
            assert '"' not in text, "A translation is not escaped, and may stand in an attribute."


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_compiled_catalogue_equals_its_source(language):
    assert entries(language, "mo") == entries(language), "Run compilemessages."


@pytest.mark.parametrize("language", TRANSLATED)
def test_states_have_the_names_that_exports_give_them(language):
    with translation.override(language):
        for state in (State.DOUBTFUL, State.DISPUTED, State.UNVERIFIED, State.UNCHECKED):
            assert STATE_NAMES[state].lower() == getattr(LANGUAGES[language], state.value)


@pytest.mark.parametrize(
    ("accepted", "language", "heading"),
    [
        ("ja-JP,ja;q=0.9,en;q=0.8", "ja", "何を知りたいですか？"),
        ("de,ja;q=0.5", "ja", "何を知りたいですか？"),
        ("en-GB,ja;q=0.5", "en", "What do you need to know?"),
        ("de", "en", "What do you need to know?"),
    ],
)
def test_the_browser_chooses_the_language(signed_in, standins, accepted, language, heading):
    page = page_of(signed_in.get("/", headers={"Accept-Language": accepted}))
    assert (page.get("lang"), page.findtext(".//h1")) == (language, heading)


def test_the_switch_overrides_the_browser_with_no_account_and_ignores_nonsense(client, db):
    for label, language in (("English", "en"), ("日本語", "ja")):
        (switch,) = page_of(client.get("/accounts/login/", headers=JAPANESE)).xpath("//button[@name='language']")
        assert (switch.text, switch.get("lang")) == (label, language)
        assert client.post(switch.get("hx-post"), {"language": switch.get("value")})["HX-Refresh"] == "true"
    client.post("/language/", {"language": "no such"})
    assert page_of(client.get("/accounts/login/", headers={"Accept-Language": "en"})).get("lang") == "ja"


def test_dates_depths_and_regions_are_in_the_readers_language(signed_in, owner, researched):
    researched(owner, questions=1, words=300)
    Query.objects.update(updated=datetime(2020, 3, 4, 5, 6, tzinfo=UTC))
    for headers, wanted in (
        (JAPANESE, ("2020年3月4日", "2020年3月4日 05:06", "クイック", "ドイツ")),
        ({}, ("4 Mar 2020", "4 Mar 2020, 05:06", "Quick", "Germany")),
    ):
        page = page_of(signed_in.get("/", headers=headers))
        time, depth = page.find(".//time"), page.findtext(".//td/p").split(" · ")[1]
        assert (time.text, time.get("title"), depth, page.xpath("//*[@name='region']/*[@value='de']")[0].text) == wanted


def test_a_date_inside_a_sentence_follows_the_language_too(signed_in, owner, researched):
    query = researched(owner, questions=1, words=300)
    query.sources.update(read_at=datetime(2020, 3, 4, 5, 6, tzinfo=UTC))
    url = f"{query.get_absolute_url()}sources/{query.sources.exclude(text=None).first().pk}/"
    assert "2020年3月4日 05:06 UTCに読み込んだ時点" in page_of(signed_in.get(url, headers=JAPANESE)).text_content()
    assert "as it was read on 4 Mar 2020, 05:06 UTC." in page_of(signed_in.get(url)).text_content()


def test_a_reports_pages_have_no_english_controls(signed_in, owner, researched):
    url = researched(owner, questions=1, words=300).get_absolute_url()
    for path in ("", "compare/1/2/", "sources/", "review/", "sharing/", "export/"):
        controls = page_of(signed_in.get(url + path, headers=JAPANESE)).xpath("//button[not(@lang)]|//label|//dt")
        english = [text for control in controls for text in control.xpath("text()") if re.search("[a-z]{3}", text)]
        assert controls and not english, path


@pytest.mark.django_db(transaction=True)
async def test_readers_of_one_role_are_each_pushed_their_own_language(owner, researched):
    query = researched(owner, questions=1, words=300)
    for user, url in ((owner, query.get_absolute_url()), (None, create_link(query).get_absolute_url())):
        client, sockets = await sync_to_async(client_of)(user), {}
        for language in ("ja", "en"):
            page = page_of(await sync_to_async(client.get)(url, headers={"Accept-Language": language}))
            sockets[language] = await socket_of(user, page.get_element_by_id("connection").get("ws-connect"))
        japanese, english = [await socket.receive_from(10) for socket in sockets.values()]
        for socket in sockets.values():
            await socket.disconnect()
        assert "文を選ぶと根拠を表示します" in japanese and '<span class="sr">情報源 </span>' in japanese
        assert not re.search(r"\d+ supported|>Revisions<|>Source <", japanese)
        assert "Select a sentence for its evidence" in english and not re.search("[ぁ-ん]|情報源", english)
