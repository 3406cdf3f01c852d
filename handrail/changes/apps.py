from importlib import import_module

from django.apps import AppConfig


class ChangesConfig(AppConfig):
    name = "handrail.changes"

    def ready(self) -> None:
        import_module("handrail.changes.signals")
