"""The passages that several steps' prompts include, as in {% include "facts" %}."""

_TOOLS = """\
A look-up is {"tool": "...", "source": "...", "text": "..."}:
- search: "text" is a few keywords on one point, in the language of the sources. Leave "source" empty, or name a \
document to search only in it.
{% if indexes %}
  Where one of these suits better than the whole web, begin "text" with its name: {{ indexes | join("; ") }}.
{% endif %}
- open: "source" is a document or an address that you have been shown. With no "text" it reads what is unread of it; \
or give a heading, "page 12", or a few words of a passage to read round it.
- find: the exact words in "text", in the document named by "source", or in all.
- query: "text" is one DuckDB SELECT over the sources' tables, after a line "-- what it computes, in the report's \
language". Use it for any total, count, rank, "most" or "none" over a table, as some of its rows prove none of these. \
Name and round the result's columns. With no "text" it lists the tables of "source".
"""
_FACTS = """\
<facts>
{% for fact in facts %}
[F{{ fact.number }}] {{ fact.text }} ({{ fact.source }})
{% for quote in fact.quotes %}
    > {{ quote }}
{% endfor %}
{% endfor %}
</facts>
"""
_HOW_TO_CITE = """\
- A checker will hold every sentence against the quotes of the facts that it cites, and sees nothing else that you \
know. So end each sentence that states or relies on a fact with the numbers of all the facts that it needs, like this \
[F2] or [F3, F7]. In a table, put them in the cells that they support. Headings and code take none, and the \
request needs citing only for a figure or claim of its own.
- State no fact that you were not given, however sure you are. Keep each figure's unit and period, and each claim's \
conditions and hedges. Never present what was only proposed, or is no longer in force, as how things are.
- Your own inferences and arithmetic are welcome: cite the facts that they follow from. Word a recommendation as one \
("Use…", "Do not…"); it needs a citation only for the facts that it brings in. From your own knowledge you may name \
a tool or practice that you recommend, if you claim nothing about it.
"""
_HOW_TO_WRITE = """\
- Write for the requester, as the best analyst would: the point first, then the evidence, and then what it means for \
their own case. Argue, compare, rank and advise; never just list findings. Be specific, and give the reasons and the \
catches as well as the rule: what problem a thing solves, what it does not do, and when an exception is right.
- A figure alone is no finding. For each main measure, say how fast it changed, which part or cause drove that, and \
what it tells the reader. Where items pull both ways, say which weighs more.
- Write plainly and densely. Say each thing once, in a table or in prose, the opening point too, with no preamble, \
recap or filler. Never speak of "the facts", "the \
evidence" or this process; name a source where its standing matters. If something of weight is \
missing from the sources, say so once and briefly.
- Use Markdown: short paragraphs, a table where things are compared on the same measures, numbered steps for a \
procedure, fenced code for an example, and "###" subheadings only in a long section. No links or list of sources.
- In a table of figures, give each cell one figure, and each measure its unit, as in "Revenue ($m)". The first two \
measures are then drawn as charts, so put first those that matter most.
"""
PARTS = {"tools": _TOOLS, "facts": _FACTS, "how to cite": _HOW_TO_CITE, "how to write": _HOW_TO_WRITE}
