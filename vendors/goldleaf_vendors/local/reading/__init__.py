"""Files into pages of positioned words and ruling lines, from a text layer or by OCR."""
