from base64 import b64encode
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from handrail.accounts.models import User
from handrail.actions import Status, perform
from handrail.files import BadValue, read_bytes, split_list
from handrail.history.models import Document, Member
from handrail.management.base import HandrailCommand
from rota.engine.wording import counted, listed
from rota.formats.jobs import Jobs, read_answers
from rota.formats.staff import DATE_ORDERS, read_staff
from rota.workbench import MANAGER, rota


class Command(HandrailCommand):
    help = "Add the people in a CSV or XLSX file to a rota."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="Only say what the file gives.")
        parser.add_argument("--rota", type=int, help="The rota's id, as in its address.")
        parser.add_argument("--manager", help="Without --rota: the account that gets a new one.")
        parser.add_argument("--skills", default="", help="The skills allowed, with commas between.")
        parser.add_argument(
            "--job", action="append", default=[], help='What a job means, as in "chef = cook".'
        )
        parser.add_argument("--dates", choices=DATE_ORDERS, help="How to read 03/04/2026.")
        self.add_encoding_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        path, skills, dates = options["file"], options["skills"], options["dates"]
        data, encoding = read_bytes(path), options["encoding"]
        jobs = "\n".join(options["job"])
        try:
            answers = read_answers(jobs, "chef = cook")
        except BadValue as error:
            raise CommandError(str(error)) from None
        staff = read_staff(
            data,
            path.name,
            skills=[*split_list(skills), *answers.values()] if skills else (),
            jobs=Jobs((), split_list(skills), answers),
            day_first=DATE_ORDERS.get(dates),
            encoding=encoding,
        )
        if options["dry_run"]:
            head = f"The file gives {counted(len(staff.people), 'person', 'people')}."
            lines = [head, *map(str, staff.people), *staff.remarks()]
            self.report(staff.as_json(), "\n".join(lines))
            return
        self.need_database()
        user, document = _target(options["rota"], options["manager"], path.stem)
        arguments = {
            "file": b64encode(data).decode(),
            "new_skills": skills,
            "jobs": jobs,
            "dates": dates,
            "encoding": encoding,
        }
        reply = perform(user, document, "import_staff", filename=path.name, **arguments)
        if reply.status != Status.OK:
            raise CommandError(reply.text)
        self.report(reply.data, f"Rota {document.pk}, {document.title}. {reply.text}")


def _target(rota_id: int | None, username: str | None, title: str) -> tuple[User, Document]:
    if rota_id is not None:
        managers = Member.objects.filter(document__workbench=rota.name, role=MANAGER)
        if (member := managers.filter(document=rota_id, user__is_active=True).first()) is None:
            raise CommandError(f"There is no rota {rota_id} with an active manager.")
        return member.user, member.document
    users = User.objects.filter(is_active=True, groups__name__in=rota.creators)
    found = list(users.filter(username=username) if username else users)
    if len(found) != 1:
        known = listed(user.username for user in users) or "none yet"
        raise CommandError(
            f"Say whose staff these are, with --rota ID or --manager NAME (managers: {known}). "
            "To only read the file, add --dry-run."
        )
    return found[0], rota.create(found[0], title)
