"""What the installation knows about itself."""

from django.db import models


class Worker(models.Model):
    """A worker process, and its latest heartbeat."""

    name = models.CharField(max_length=300, primary_key=True)
    queue = models.CharField(max_length=10)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Seeded(models.Model):
    """A workbench whose demo data has been made, and so is never made again."""

    workbench = models.CharField(max_length=40, primary_key=True)

    def __str__(self) -> str:
        return self.workbench


class Tally(models.Model):
    """The requests to one route that ended with one status, within one bucket of time."""

    route = models.CharField(max_length=300)
    status = models.PositiveSmallIntegerField()
    bound = models.CharField(max_length=10)
    requests = models.BigIntegerField(default=0)
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["route", "status", "bound"], name="one_tally")
        ]

    def __str__(self) -> str:
        return f"{self.route} {self.status}"


class SiteKey(models.Model):
    """The secret key, where machines share a database and were not each given one. One row."""

    value = models.TextField()

    def __str__(self) -> str:
        return "secret key"
