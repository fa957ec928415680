"""The embedded extractor: `reading` finds words, `layout` their structure, and `filling` fits a schema."""

from goldleaf_vendors.local.adapter import Local

__all__ = ["Local"]
