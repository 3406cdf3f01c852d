"""The real settings, with Mastery's dice fixed so that two replays can be compared."""

from django.apps import AppConfig

from config.settings import *  # noqa: F403
from config.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.evals.settings.FixedDice"]


class FixedDice(AppConfig):
    name = "tests.evals"

    def ready(self):
        from mastery.services import delivery

        delivery.new_seed = lambda: "evals"
