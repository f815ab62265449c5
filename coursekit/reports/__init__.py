"""`ck.report`: model selection, outlier detection and diagnostics for one x and one y."""

from .report import Report, report

__all__ = ["Report", "report"]
