"""Faults in a data set itself. `auditing` runs the checks, and each other module is one of them."""

from goldleaf.analysis.audit.auditing import audit

__all__ = ["audit"]
