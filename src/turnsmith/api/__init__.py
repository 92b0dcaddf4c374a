"""The functions that `import turnsmith` offers. Each returns what its command prints with --json."""
