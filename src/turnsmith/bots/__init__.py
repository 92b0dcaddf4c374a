"""Bots. They read the live game, which holds no secrets, and pick among what they are offered."""
