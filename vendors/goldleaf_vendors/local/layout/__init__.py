"""Words into lines, tables and labelled values."""
