"""One module for each way that a data set lies on disk."""
