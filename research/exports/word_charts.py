"""A chart as one of Word's own, with its figures in a workbook, so that it can be restyled and edited."""

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap
from docx.shared import Pt
from docx.text.paragraph import Paragraph
from lxml import etree
from pptx.chart.chart import Chart as OfficeChart
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE, XL_TICK_LABEL_POSITION, XL_TICK_MARK
from pptx.oxml import parse_xml as parse_chart
from pptx.util import Pt as ChartPt

from research.charts import Chart
from research.exports.palette import BLUE
from research.text.direction import Direction

_BAR_HEIGHT, _PADDING = 20, 24
_INLINE = f"""<wp:inline {nsdecls("wp", "a", "c", "r")}>
<wp:extent cx="{{width}}" cy="{{height}}"/><wp:docPr id="{{number}}" name="Chart {{number}}"/>
<a:graphic><a:graphicData uri="{nsmap["c"]}"><c:chart r:id="{{link}}"/></a:graphicData></a:graphic></wp:inline>"""


def add_chart(paragraph: Paragraph, chart: Chart, width: int, direction: Direction) -> None:
    package, data = paragraph.part.package, _data(chart)
    assert package
    part = Part(package.next_partname("/word/charts/chart%d.xml"), CONTENT_TYPE.DML_CHART, package=package)
    name = package.next_partname("/word/embeddings/chart%d.xlsx")
    workbook = Part(name, CONTENT_TYPE.SML_SHEET, data.xlsx_blob, package)
    part._blob = _xml(chart, data, part.relate_to(workbook, RELATIONSHIP_TYPE.PACKAGE), direction)
    link = paragraph.part.relate_to(part, RELATIONSHIP_TYPE.CHART)
    height = Pt(_BAR_HEIGHT * len(chart.bars) + _PADDING)
    inline = parse_xml(_INLINE.format(width=width, height=height, number=paragraph.part.next_id, link=link))
    inline[1].set("descr", chart.in_words)
    paragraph.add_run()._r.add_drawing(inline)


def _data(chart: Chart) -> CategoryChartData:
    # Without the leading spaces, the workbook's writer would make a formula of "=...", and a link of an address.
    data = CategoryChartData()
    data.categories = [f" {bar.label}" for bar in chart.bars]
    data.add_series(f" {chart.title}", [None if bar.value is None else float(bar.value) for bar in chart.bars])
    return data


def _xml(chart: Chart, data: CategoryChartData, workbook_link: str, direction: Direction) -> bytes:
    space = parse_chart(data.xml_bytes(XL_CHART_TYPE.BAR_CLUSTERED))
    space.get_or_add_externalData().rId = workbook_link
    drawn = OfficeChart(space, None)
    drawn.has_legend = drawn.has_title = False
    drawn.font.size = ChartPt(9)
    labels, values, plot = drawn.category_axis, drawn.value_axis, drawn.plots[0]
    labels.reverse_order, labels.major_tick_mark = True, XL_TICK_MARK.NONE
    labels.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    values.reverse_order = direction == "rtl"
    values.visible = values.has_major_gridlines = False
    if all((bar.value or 0) >= 0 for bar in chart.bars):
        values.minimum_scale = 0  # Word starts close values above zero, which overstates their differences
    elif all((bar.value or 0) <= 0 for bar in chart.bars):
        values.maximum_scale = 0
    plot.vary_by_categories, plot.gap_width = False, 50
    series = plot.series[0]
    series.invert_if_negative = False
    series.format.fill.solid()
    series.format.fill.fore_color.rgb = RGBColor.from_string(BLUE[1:])
    for point, bar in zip(series.points, chart.bars, strict=True):
        label = point.data_label.text_frame
        label.text, label.word_wrap = bar.text, False
    return bytes(etree.tostring(space, xml_declaration=True, encoding="UTF-8", standalone=True))
