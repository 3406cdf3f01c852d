"""Django finds a database backend in the `base` module of its package."""
