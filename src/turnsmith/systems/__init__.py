"""The built-in systems, a file each. Each file defines SYSTEM."""
