from zipfile import ZipFile

from playwright.sync_api import expect

from tests.documents.conftest import NOTES

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.querySelector("#drop label").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def chosen(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_dropped_files_are_read_in_the_background_previewed_and_researched(site, visit):
    site.add_user()
    site.serve()
    page = visit()
    page.get_by_role("link", name="Documents", exact=True).click()
    page.fill("[name=name]", "Heating")
    page.click("#create")
    # With nothing left to read the list does not poll, so it must hear of the last file.
    page.set_input_files("#drop [name=files]", [chosen(f"{name}.png", "An image.") for name in "abc"])
    expect(page.locator("#tally")).to_have_text("0 files ready · 3 not read")
    for name in "abc":
        page.get_by_role("button", name=f"Delete {name}.png").click()
        expect(page.locator("#files")).not_to_contain_text(f"{name}.png")
    page.set_input_files("#drop [name=files]", [chosen("notes.md", NOTES), chosen("empty.txt", "")])
    page.evaluate(DROP, ["otters.txt", "Otters float."])
    expect(page.locator("#tally")).to_have_text("2 files ready · 1 not read")
    expect(page.locator("[data-state=refused]")).to_contain_text("The file is empty")

    page.get_by_role("button", name="Preview notes.md").click()
    expect(page.locator("#dialog")).to_contain_text(NOTES)
    page.keyboard.press("Escape")
    page.once("dialog", lambda question: question.accept())
    # The row leaves the page before the answer comes, as when a poll overtakes it.
    row = page.locator("#files li", has_text="otters.txt")
    page.route("**/delete/*", lambda route: (row.evaluate("row => row.remove()"), route.continue_()))
    page.get_by_role("button", name="Delete otters.txt").click()
    expect(page.locator("#tally")).to_have_text("1 file ready · 1 not read")
    expect(page.locator("#files")).to_have_count(1)

    page.get_by_role("link", name="Ask about these").click()
    expect(page.locator("#disclosure")).to_be_hidden()
    page.check("[name=web]")
    expect(page.locator("#disclosure")).to_be_visible()
    page.uncheck("[name=web]")
    page.fill("[name=question]", "Should our city adopt heat pumps?")
    page.check("[name=depth][value=quick]")
    page.click("#more-options summary")
    page.fill("[name=questions]", "2")
    page.press("[name=questions]", "Tab")
    expect(page.locator("#figures-quick")).to_have_text("2 questions")
    page.click("#ask")
    expect(page.locator(".s.supported", has_text="34%").first).to_be_visible()
    assert site.standins.web.requests == []


def drop_from_disk(page, path):
    box = page.locator("#drop .zone").bounding_box()
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for type in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": type, "x": box["x"] + 20, "y": box["y"] + 20, "data": data})


def test_a_dropped_or_chosen_folder_keeps_its_paths_and_each_file_has_its_outcome(site, visit, tmp_path):
    room = tmp_path / "room"
    contents = {"2023/notes.md": NOTES, "2024/notes.md": "Otters float.", "bad.pdf": "%PDF-1.4", ".git/a.txt": "No."}
    contents |= {"2023/Thumbs.db": "", "desktop.ini": "", "__MACOSX/notes.md": "No."}
    for name, text in contents.items():
        (room / name).parent.mkdir(parents=True, exist_ok=True)
        (room / name).write_text(text)
    with ZipFile(room / "mixed.zip", "w") as archive:
        archive.writestr("good.txt", "Herons wade.")
        archive.writestr("cut.pdf", "%PDF-1.4")
    site.add_user()
    site.serve()
    page = visit()
    page.goto("/documents/")
    page.fill("[name=name]", "Room")
    page.click("#create")
    page.wait_for_url("**/documents/*-*/")
    drop_from_disk(page, room)
    expect(page.locator("#tally")).to_have_text("3 files ready · 1 with gaps · 1 not read")
    names = ["room/bad.pdf", "room/mixed.zip", "room/2023/notes.md", "room/2024/notes.md"]
    expect(page.locator("#files li b")).to_have_text(names)
    expect(page.locator("#files .gaps")).to_contain_text("cut.pdf")

    (room / "new.txt").write_text("Walruses dive.")
    page.set_input_files("#folder", room)
    expect(page.locator("#tally")).to_have_text("4 files ready · 1 with gaps · 1 not read")
    expect(page.locator("#sending")).to_be_hidden()
