"""The table, its primitives and the drivers that answer its questions. No I/O, no dependencies."""
