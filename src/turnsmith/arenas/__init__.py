"""Arenas: what an action does. Each file defines a subclass of the engine's Arena."""
