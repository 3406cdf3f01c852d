"""A client that knows no order of calls. It makes one call, and then does what each reply says."""

import io
from urllib.parse import urlsplit
from zipfile import ZipFile

MAX_CALLS = 12


def follow(call, first, ask=None, approve=None):
    """Returns the tools that were called, and the last reply.

    `call(tool, arguments)` gives a reply as a dict. `ask(step)` gives the teacher's answer, as
    further arguments, when a reply has questions for her. `approve(reply)` is her answering a card.
    """
    called, step, arguments = [], {"tool": first}, {}
    while len(called) < MAX_CALLS:
        reply = call(step["tool"], arguments)
        if step["tool"] == "check_call":  # How often it waits depends on the worker.
            reply = reply["data"]
        else:
            called.append(step["tool"])
        if reply["status"] == "awaiting_approval":
            approve(reply)
        if not reply["next"]:
            return called, reply
        step = reply["next"][0]
        arguments = step.get("arguments") or {}
        if "Ask the teacher" in step["why"]:
            arguments |= ask(step)
    raise AssertionError(f"The replies lead nowhere: {called}")


def download(person, url):
    response = person.request("GET", urlsplit(url).path)
    assert response.status == 200
    return response


def body_of(hwpx):
    with ZipFile(io.BytesIO(hwpx)) as package:
        assert package.read("mimetype") == b"application/hwp+zip"
        return package.read("Contents/section0.xml").decode()
