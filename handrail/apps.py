from importlib import import_module

from django.apps import AppConfig
from django.utils import translation
from django.utils.module_loading import autodiscover_modules

from handrail import i18n


class HandrailConfig(AppConfig):
    name = "handrail"

    def ready(self) -> None:
        i18n.use(translation, translation.get_language)
        # Importing an app's actions declares them, and with them its workbench, events and tasks.
        autodiscover_modules("actions")
        import_module("handrail.actions.tasks")
