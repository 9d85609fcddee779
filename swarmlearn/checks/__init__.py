"""Conformance checks, which try a subclass for the usual mistakes."""

from .report import CheckError, CheckReport
from .running import check, check_cases

__all__ = ["CheckError", "CheckReport", "check", "check_cases"]
