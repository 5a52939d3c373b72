"""Parts of screens. Each is a `Canvas`."""
