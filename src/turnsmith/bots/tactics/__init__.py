"""The tactician for each family of systems. Each file defines HABITS and make(habits)."""
