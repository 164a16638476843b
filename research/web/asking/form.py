"""The question, and everything that can be set for its run."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from research.access import Visitor, open_reports, visible_collections, visible_queries
from research.method.options import COMPONENTS, LIMITS, Options, choose_options
from research.models import Collection, Outline, Query
from research.refusal import Refused
from research.runs.starting import (
    FEWEST_TOKENS,
    LEAST_COST,
    MOST_COST,
    MOST_DAYS,
    MOST_MINUTES,
    MOST_TOKENS,
    Caps,
    clean_question,
)
from research.sources.web.scope import Scope
from research.teams.house import outlines_of
from research.text.languages import LANGUAGES, detect_language
from research.web.asking.fields import EvolutionField, FilesField, PagesField, SitesField, number
from research.web.asking.names import DEPTH_NAMES, provider_choices, region_choices

_OVERRIDES = ("words", "audience", "language", "short", "questions", "at_once", "review_plan")
_EVOLUTION = {f"evolve_{part}": part for part in COMPONENTS}
_GROUPS = (
    (_("The report"), "", ("outline", "words", "audience", "language", "short")),
    (_("More to read"), "", ("attachments", "must_read")),
    (_("The web"), "", ("allow", "block", "days", "region", "providers")),
    (
        _("Caps"),
        _("A run that reaches one still writes its report, marked partial."),
        ("max_tokens", "max_cost", "max_minutes"),
    ),
    (
        _("The method"),
        _("Left empty, each is as the depth sets it. 3/1 means three variants, each revised once, then merged."),
        ("questions", "at_once", *_EVOLUTION),
    ),
)


class OutlineField(forms.ModelChoiceField):
    def label_from_instance(self, outline: Outline) -> str:
        return f"{outline} · {outline.team}"


class AskForm(forms.Form):
    question = forms.CharField(required=False, strip=False)
    depth = forms.ChoiceField(required=False, choices=list(DEPTH_NAMES.items()))
    web = forms.BooleanField(required=False, initial=True)
    web_is_preset = forms.BooleanField(required=False)  # it came ticked, and the person has not touched it
    collections = forms.ModelMultipleChoiceField(
        Collection.objects.none(),
        required=False,
        error_messages={"invalid_choice": _("A collection that you chose is no longer there. Choose again.")},
    )
    reports = forms.ModelMultipleChoiceField(
        Query.objects.none(),
        required=False,
        error_messages=dict.fromkeys(
            ("invalid_choice", "invalid_pk_value"), _("A report that you chose is no longer there. Choose again.")
        ),
    )
    outline = OutlineField(Outline.objects.none(), label=_("Outline"), required=False, empty_label=_("No outline"))
    review_plan = forms.BooleanField(required=False)

    words = number(_("Length in words"), *LIMITS["words"])
    audience = forms.CharField(label=_("Who will read it"), required=False, max_length=300)
    language = forms.ChoiceField(
        label=_("Language"),
        required=False,
        choices=[("", _("As the question")), *((code, labels.own_name) for code, labels in LANGUAGES.items())],
    )
    short = forms.BooleanField(label=_("One exact, short answer"), required=False)
    attachments = FilesField(
        label=_("Attach files"), required=False, help_text=_("They stay with the report, as a private collection.")
    )
    must_read = PagesField(label=_("Pages that must be read"), help_text=_("One address a line."))
    allow = SitesField(label=_("Only these sites"), help_text=_("Such as example.com, .gov"))
    block = SitesField(label=_("Never these sites"))
    days = number(_("No older than, in days"), 1, MOST_DAYS)
    region = forms.ChoiceField(label=_("Region"), required=False, choices=region_choices)
    providers = forms.MultipleChoiceField(
        label=_("Only these search services"),
        required=False,
        choices=provider_choices,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("With none ticked, a search may go to any of them."),
    )
    max_tokens = number(_("Tokens"), FEWEST_TOKENS, MOST_TOKENS)
    max_cost = forms.FloatField(label=_("Money, in dollars"), required=False, min_value=LEAST_COST, max_value=MOST_COST)
    max_minutes = number(_("Minutes"), 1, MOST_MINUTES)
    questions = number(_("Questions"), *LIMITS["questions"])
    at_once = number(_("Questions at once"), *LIMITS["at_once"])
    evolve_plan = EvolutionField(label=_("Plan variants"))
    evolve_question = EvolutionField(label=_("Question variants"))
    evolve_answer = EvolutionField(label=_("Answer variants"))
    evolve_report = EvolutionField(label=_("Report variants"))

    def __init__(self, *args: Any, user: Visitor, builtin_model: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        self.builtin_model = builtin_model
        self.most_files = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        self.finished = visible_queries(user).exclude(report=None).order_by("-updated")
        offered = {"collections": visible_collections(user), "reports": self.finished, "outline": outlines_of(user)}
        for name, rows in offered.items():
            self.fields[name].queryset = rows  # type: ignore[attr-defined]
        self._outlines = offered["outline"]

    def clean_question(self) -> str:
        try:
            return clean_question(self.cleaned_data["question"])
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    @property
    def uses_web(self) -> bool:
        """Queries draw on what is read, so with documents the web must be the person's own choice."""
        given = self.cleaned_data
        has_documents = given["attachments"] or given["collections"] or given["reports"]
        return bool(given["web"] and not (given["web_is_preset"] and has_documents))

    @property
    def chosen_depth(self) -> str:
        depth = self["depth"].value()
        return depth if depth in DEPTH_NAMES else choose_options(builtin_model=self.builtin_model).depth

    @property
    def chosen_collections(self) -> list[str]:
        return list(map(str, self["collections"].value() or ()))

    @cached_property
    def chosen_reports(self) -> list[Query]:
        chosen: list[Query] = []
        for value in self["reports"].value() or ():
            with suppress(forms.ValidationError):
                chosen += self.finished.filter(pk=value)
        return chosen

    @cached_property
    def groups(self) -> list[tuple[Any, Any, list[forms.BoundField]]]:
        unused = () if self["outline"].value() or self._outlines.exists() else ("outline",)
        return [(title, note, [self[name] for name in names if name not in unused]) for title, note, names in _GROUPS]

    @property
    def uses_more_options(self) -> bool:
        return any(field.value() or field.errors for _title, _note, fields in self.groups for field in fields)

    def options(self, depth: str = "") -> Options:
        """Fields that are empty or wrong are left as the depth sets them."""
        given = getattr(self, "cleaned_data", {})
        overrides = {name: given.get(name) or None for name in _OVERRIDES}
        overrides |= {part: given.get(name) for name, part in _EVOLUTION.items()}
        overrides["house"] = given["outline"].house if given.get("outline") else None
        return choose_options(depth or self.chosen_depth, builtin_model=self.builtin_model, **overrides)

    @property
    def scope(self) -> Scope:
        return Scope(
            **{name: self.cleaned_data[name] for name in ("allow", "block", "days", "region")},
            providers=tuple(self.cleaned_data["providers"]),
        )

    @property
    def caps(self) -> Caps:
        given = self.cleaned_data
        return Caps(given["max_tokens"], given["max_cost"], given["max_minutes"] and 60 * given["max_minutes"])


def as_asked_before(query: Query, builtin_model: bool) -> dict[str, Any]:
    """The form's values for an earlier report. What its depth set by itself stays empty."""
    first, scope = query.passes.earliest("pk"), query.scope
    options = first.options
    usual = choose_options(query.depth, builtin_model=builtin_model, short=options.short, house=options.house)
    changed = {name: value for name, value in options if value != getattr(usual, name)}
    changed |= {"words": options.words} if options.length_is_set else {}
    return {
        **{name: changed[name] for name in _OVERRIDES if name in changed},
        **{name: "{}/{}".format(*changed[part]) for name, part in _EVOLUTION.items() if part in changed},
        "question": query.question,
        "language": "" if options.language == detect_language(query.question) else options.language,
        "depth": query.depth,
        "short": options.short,
        "web": query.use_web,
        "web_is_preset": query.use_web and not (query.collections.exists() or open_reports(query).exists()),
        "collections": list(query.collections.values_list("pk", flat=True)),
        "reports": list(open_reports(query).values_list("revision__query", flat=True).order_by().distinct()),
        "outline": options.house.id or None,
        "must_read": "\n".join(query.must_read),
        "allow": ", ".join(scope.allow),
        "block": ", ".join(scope.block),
        "days": scope.days,
        "region": scope.region,
        "providers": list(scope.providers),
        "max_tokens": first.max_tokens,
        "max_cost": first.max_cost,
        "max_minutes": first.max_seconds and max(1, first.max_seconds // 60),
    }
