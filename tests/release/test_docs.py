"""The manual against the code, both ways."""

import re
import tomllib
from collections import defaultdict

import pytest
from babel.messages.pofile import read_po

from tests.exports.reports import block, full_report, report_of, said
from tests.release.interface import ROOT, commands, variables

PAGES = {page: page.read_text("utf-8") for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
MANUAL = [text for page, text in PAGES.items() if page.name != "changelog.md"]
FLAG = r"(?<![\w-])--[a-z][a-z-]*"


@pytest.fixture(scope="module")
def arguments():
    return commands()


def first_column(text, pattern):
    return {name for cell in re.findall(r"^\| (`.*?) \|", text, re.M) for name in re.findall(pattern, cell)}


def test_the_settings_page_has_every_variable_that_is_read_and_no_other():
    own, _, others = PAGES[ROOT / "docs/settings.md"].partition("\n## ")
    assert first_column(own, r"`(\w+)`") == variables()
    compose = set(re.findall(r"\$\{(\w+)", (ROOT / "docker-compose.yml").read_text()))
    assert compose - variables() <= first_column(others, r"`(\w+)`")
    mentioned = set(re.findall(r"\b(?:REDRAFT|OPENAI|EMAIL)_[A-Z_]+", "\n".join(PAGES.values())))
    assert mentioned <= variables() | compose


def test_the_reference_has_every_command_with_its_arguments_and_no_other(arguments):
    documented = defaultdict(set)
    for section in PAGES[ROOT / "docs/commands.md"].split("\n### ")[1:]:
        heading, text = section.split("\n\n", 1)
        subject = heading if heading.startswith("`") else text.partition("\n\n")[0]
        for name, positions in re.findall(r"`redraft ([a-z ]+)( [A-Z[][^`]*)?`", subject):
            documented[name] |= first_column(text, FLAG)
            documented[name] |= {f"argument {number + 1}" for number in range(len(positions.split()))}
    assert documented == {name: set(taken) for name, taken in arguments.items()}


def test_the_reference_names_the_choices(arguments):
    rows = PAGES[ROOT / "docs/commands.md"].splitlines()
    for flag, about in (argument for taken in arguments.values() for argument in taken.items()):
        start = f"| `{flag} " if flag.startswith("-") else ""  # a positional argument's are in the text
        named = {word for row in rows if row.startswith(start) for word in re.findall(r"`([\w-]+)`", row)}
        choices = {choice for choice in about if not choice.startswith("(")}
        assert choices <= named or flag in ("--region", "--against"), flag  # these take a country and an arm


def test_every_example_uses_a_command_and_flags_that_exist(arguments):
    examples = re.findall(r"(?:`|^ *|bin/|&& )redraft ([a-z][^`\n#&|]*)", "\n".join(PAGES.values()), re.M)
    assert len(examples) > 30
    for example in examples:
        if not re.fullmatch("evaluate|(make|compile)messages .*", example):  # the group, and two of Django's
            [name] = [name for name in arguments if f"{example} ".startswith(f"{name} ")] or [example]
            assert set(re.findall(FLAG, example)) <= arguments[name].keys(), example


def test_every_page_is_listed_and_every_link_leads_somewhere():
    for page, text in PAGES.items():
        assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[ROOT / "README.md"], page.name
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), f"{page.name}: {path}"
            headings = re.findall(r"^#+ (.*)", PAGES.get(target, "").lower(), re.M)
            anchors = {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}
            assert not anchor or anchor in anchors, f"{page.name}: {path}#{anchor}"


def test_every_button_and_tab_that_is_named_is_in_the_interface():
    with (ROOT / "research/locale/ja/LC_MESSAGES/django.po").open("rb") as catalogue:
        texts = {message.id for message in read_po(catalogue)}
    # Bold that opens a line or a list's item is emphasis.
    prose = re.sub(r"^```.*?^```|^(- |\d\. )?\*\*.*?\*\*", "", "\n".join(MANUAL), flags=re.M | re.S)
    bold = (" ".join(text.split()) for text in re.findall(r"\*\*(.+?)\*\*", prose, re.S))
    labels = {label for text in bold for label in text.split(" › ") if label[0].isupper()}
    assert len(labels) > 30
    assert labels <= texts, labels - texts


def test_every_module_that_is_named_exists():
    prose = re.sub(r"Write `\S+`", "", "\n".join(MANUAL))  # those are the reader's to make
    paths = re.findall(r"`([\w/]+\.py)`", prose)
    paths += [f"{name.replace('.', '/')}.py" for name in re.findall(r"-m (benchmarks\.\w+)", prose)]
    folders = ("benchmarks", "config", "research", "tests")
    modules = [path.as_posix() for folder in folders for path in (ROOT / folder).rglob("*.py")]
    assert [path for path in paths if not any(module.endswith(f"/{path}") for module in modules)] == []


def test_the_architecture_gives_the_layers_that_are_enforced():
    [layers, *_] = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    rows = PAGES[ROOT / "docs/architecture.md"].partition("\n## ")[0].splitlines()
    documented = [parts for row in rows if (parts := first_column(row, r"`(\w+)"))]
    assert documented == [set(layer.split(" | ")) for layer in layers["layers"]]


def test_the_examples_of_a_reader_and_an_export_work():
    examples = re.findall(r"```python\n(.*?)```", PAGES[ROOT / "docs/architecture.md"], re.S)
    made = {}
    for example in examples:
        if "Step(" not in example:  # declaring one would register it for all later tests
            exec(example, made)
    assert made["read_subtitles"](b"0:00:01.000,0:00:02.000\nGood\nmorning.").text == "Good morning."
    costs = (said(f"{kind} | {cost}", "cost") for kind, cost in (("Air", 11), ("Ground", 24), ("Water", 30)))
    charted = made["write_plain"](report_of(block("table", "Kind | Cost ($m)", *costs)), True).decode()
    assert "Ground\t24" in charted and "Cost ($m): Air 11;" in charted
    assert "Sales will double." in made["write_plain"](full_report(), True).decode()
