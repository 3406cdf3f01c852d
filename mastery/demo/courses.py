"""The two demo courses. Each is a folder of Markdown, loaded as any teacher's would be."""

from pathlib import Path

from mastery.models import Course
from mastery.services.courses import load_folder

FOLDERS = [Path(__file__).parent / name for name in ("pl-400", "statics")]


def load_courses() -> list[Course]:
    """PL-400, then statics. Safe to run again."""
    return [load_folder(folder) for folder in FOLDERS]
