"""The `goldleaf` command."""
