"""The systems that goldleaf can run, each registered in the `goldleaf.vendors` entry-point group."""
