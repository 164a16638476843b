from research.api import conversation
from research.models import Source
from tests.driving import work


def test_a_question_is_waited_for_and_makes_no_revision(api, run, finished, monkeypatch):
    monkeypatch.setattr(conversation, "LONGEST_WAIT", 600)
    monkeypatch.setattr(conversation, "release_connection", lambda: work(finished))
    said = api("post", f"{run}/ask", {"question": "What do they cost?"})
    assert (said["status"], said["revision"]) == ("complete", None) and said["sentences"][0]["citations"]
    assert api("get", f"{run}/conversation") == [said]
    assert api("get", f"{run}/status")["latest_revision"] == finished.latest.number


def test_a_revision_is_polled_for_and_undone(api, run, finished):
    before = api("get", run)["sentences"]
    assert api("post", f"{run}/revise", {"instruction": "Cut it to 100 words", "wait": False})["status"] == "running"
    api("post", f"{run}/ask", {"question": "Why?"}, status=409)
    work(finished)
    said = api("get", f"{run}/conversation/1")
    assert said["revision"] == finished.latest.number + 1 and said["left_out"]
    assert api("post", f"{run}/conversation/1/undo")["decision"] == "undone"
    assert api("get", run)["sentences"] == before
    api("post", f"{run}/conversation/1/keep", status=409)


def test_answers_may_quote_files_so_they_are_only_for_those_who_see_the_files(api, run, finished, teammate, owner):
    api("post", f"{run}/ask", {"question": "What do they cost?", "wait": False})
    work(finished)
    api("post", f"{run}/shares", {"email": "teammate@example.com", "role": "editor"})
    assert teammate("get", f"{run}/conversation/1")["answer"]
    finished.sources.update(kind=Source.Kind.FILE, collection=owner.collections.create(name="Private"))
    assert teammate("get", f"{run}/conversation") == []
    teammate("get", f"{run}/conversation/1", status=403)
