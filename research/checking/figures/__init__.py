"""The part of the check that needs no model: figures, dates and quotations that the evidence lacks."""

from research.checking.figures.derived import veto_derived
from research.checking.figures.reading import figures
from research.checking.figures.stated import garbled, veto
from research.checking.figures.working import results_of

__all__ = ["figures", "garbled", "results_of", "veto", "veto_derived"]
