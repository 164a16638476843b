"""A chart as HTML that needs no script and no inline style. The page's CSS lays it out, and colours it."""

from html import escape

from research.charts.chart import Chart


def chart_html(chart: Chart, citations_html: str) -> str:
    rows = "".join(
        f'<span dir="auto">{escape(bar.label)}</span>'
        f'<svg><rect x="{start:.2%}" width="{length:.2%}" height="100%"/></svg>'
        f'<span dir="auto">{escape(bar.text)}</span>'
        for bar, (start, length) in zip(chart.bars, chart.extents, strict=True)
    )
    return (
        f'<figure class="bars"><figcaption dir="auto">{escape(chart.title)}{citations_html}</figcaption>'
        f'<div role="img" aria-label="{escape(chart.in_words)}">{rows}</div></figure>'
    )
