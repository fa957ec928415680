"""Reading data sets and predictions, and writing distorted copies of documents."""
