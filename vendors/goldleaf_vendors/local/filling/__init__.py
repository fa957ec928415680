"""Tables and labelled values into the shape of a schema."""
