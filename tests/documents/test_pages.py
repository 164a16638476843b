import pytest
from django.urls import reverse

from research.models import Collection, Membership, StoredText, Team
from research.reports.as_json import run_as_json
from research.runs.starting import Sourcing
from tests.documents.conftest import NOTES, file, fill, found, read_all
from tests.driving import research
from tests.sources.readers.files import column, pdf


def addresses(collection):
    one, upload = collection.get_absolute_url(), collection.uploads.get().pk
    reading = [("get", one), ("get", f"{one}files/"), ("get", f"{one}files/{upload}/")]
    editing = [("post", f"{one}files/"), ("post", f"{one}files/{upload}/delete/")]
    return [*reading, *editing, ("post", f"{one}settings/"), ("post", f"{one}delete/")]


def test_a_collection_is_named_filled_and_previewed(signed_in):
    assert "No collections yet" in signed_in.get("/documents/").text
    assert "Give the collection a name" in signed_in.post("/documents/", {"name": " "}).text
    page = signed_in.post("/documents/", {"name": "Heating"}).url
    paper = file("study.pdf", pdf(column("The first page is about boilers."), column("The second is about pumps.")))
    signed_in.post(f"{page}files/", {"files": [paper, file("empty.txt", "")]})
    assert all(shown in signed_in.get(page).text for shown in ("2 being read", "every 1s"))
    read_all()
    listed = signed_in.get(f"{page}files/").text
    assert all(shown in listed for shown in ("1 file ready", "1 not read", "The file is empty"))
    assert "every 1s" not in listed
    preview = signed_in.get(f"{page}files/{Collection.objects.get().uploads.get(name='study.pdf').pk}/").text
    assert preview.index("boilers") < preview.index("Page 2") < preview.index("about pumps")


def test_markup_in_names_and_text_stays_text(signed_in, collection):
    markup = '<img src=x hx-get="y">'
    Collection.objects.update(name=markup)
    fill(collection, file("<img src=x>.txt", f"Otters {markup} float."))
    for path in ("/", "/documents/", *(path for method, path in addresses(collection) if method == "get")):
        page = signed_in.get(path).text
        assert "&lt;img" in page
        assert "<img src=x" not in page


@pytest.mark.parametrize(
    ("role", "answers"),
    [
        (None, [404] * 7),
        ("viewer", [200, 200, 200, 403, 403, 403, 403]),
        ("editor", [200, 200, 200, 302, 200, 403, 403]),
        ("owner", [200, 200, 200, 302, 200, 302, 302]),
    ],
)
def test_a_teams_collection_follows_the_role_in_the_team(client, collection, outsider, role, answers):
    team = Team.objects.create(name="Platform")
    Collection.objects.update(team=team)
    fill(collection, file("notes.md"))
    if role:
        Membership.objects.create(team=team, user=outsider, role=role)
    client.force_login(outsider)
    assert ("Heating" in client.get("/documents/").text) == bool(role)
    given = [getattr(client, method)(path, {"name": "New"}).status_code for method, path in addresses(collection)]
    assert given == answers


def test_a_collection_goes_only_to_a_team_in_which_its_maker_may_edit(signed_in, owner, collection):
    team = Team.objects.create(name="Platform")
    Membership.objects.create(team=team, user=owner, role="viewer")
    address, change = reverse("change_collection", args=[collection.pk]), {"name": "Shared", "team": team.pk}
    assert signed_in.post(address, change).status_code == 400
    Membership.objects.update(role="editor")
    signed_in.post(address, change)
    assert Collection.objects.values_list("name", "team").get() == ("Shared", team.pk)


def test_deleting_removes_texts_and_files_but_reports_keep_their_quotes(signed_in, collection, standins, settings):
    fill(collection, file("notes.md"))
    query = research(sourcing=Sourcing(False, [collection]))
    fill(collection, file("other.txt", "Otters float."))  # afterwards, since a short collection is read whole
    before = run_as_json(query)
    signed_in.post(reverse("delete_file", args=[collection.pk, collection.uploads.get(name="notes.md").pk]))
    assert found(collection, "heat pumps") == []
    signed_in.post(reverse("delete_collection", args=[collection.pk]))
    assert not Collection.objects.exists()
    assert not list(settings.DATA_DIR.rglob(f"{collection.pk}*"))
    assert list(StoredText.objects.values_list("content", flat=True)) == [NOTES]
    assert run_as_json(query) == before
    assert any(sentence["citations"] for sentence in before["sentences"])


def test_a_mirrored_folder_takes_no_uploads(signed_in, collection):
    Collection.objects.update(path="/notes")
    response = signed_in.post(reverse("collection_files", args=[collection.pk]), {"files": file("a.txt")})
    assert (response.status_code, collection.uploads.count()) == (409, 0)


@pytest.mark.parametrize("route", ["change_collection", "collection_files"])
def test_attached_files_become_a_lasting_collection_once_someone_tends_them(signed_in, collection, route):
    Collection.objects.update(is_attachment=True)
    signed_in.post(reverse(route, args=[collection.pk]), {"name": "Kept", "files": file("a.txt")})
    assert not Collection.objects.get().is_attachment
