"""Bar charts, drawn by code from the checked figures of a report's tables. No model writes any part of one."""

from research.charts.chart import Bar, Chart
from research.charts.series import charts_of

__all__ = ["Bar", "Chart", "charts_of"]
