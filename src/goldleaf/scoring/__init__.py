"""The scorer. It is pure: no files, no network, and no imports from the other folders."""
