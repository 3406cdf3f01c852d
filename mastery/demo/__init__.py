"""Demo data. Each course is a folder of Markdown, loaded as any teacher's would be."""

from collections.abc import Mapping
from pathlib import Path

from handrail.accounts.models import User
from mastery.demo.records import start_classes
from mastery.services.courses import load_folder

FOLDERS = [Path(__file__).parent / name for name in ("pl-400", "statics")]


def seed(users: Mapping[str, User]) -> None:
    start_classes([load_folder(each) for each in FOLDERS], users["teacher"], users["student"])
