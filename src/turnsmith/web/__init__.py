"""The live table and the lab in a browser."""
