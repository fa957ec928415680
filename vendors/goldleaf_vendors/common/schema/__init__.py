"""Schema rewriting: read a schema as a Shape, transform it, write it out, and undo that on the answer."""
