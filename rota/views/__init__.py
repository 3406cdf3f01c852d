"""The pages, forms and downloads of a rota."""

from rota.views import shelf  # noqa: F401
