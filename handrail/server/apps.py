from django.apps import AppConfig


class ServerConfig(AppConfig):
    name = "handrail.server"
    label = "serving"  # Tables, migrations and backups are stored under it.
