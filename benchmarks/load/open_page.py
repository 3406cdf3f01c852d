"""A page that is open in a browser: what static/handrail/live.js asks of the site, and when."""

import asyncio
import gzip
import json
import random
import re
import resource
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from benchmarks.load.sites import Site

OPENING_AT_ONCE = 4
PATIENCE_SECONDS = 120
OLDEST_SECONDS = 4 * 3600
"""A page that is left alone is fetched again this often."""


class Broken(Exception):
    """The site refused a page's request, or ended its stream."""


@dataclass(eq=False)
class OpenPage:
    site: Site
    app: str
    id: int
    session: str
    checks: int = 0
    refreshes: int = 0
    _status: dict[str, Any] = field(default_factory=dict)
    _replies: dict[str, str] = field(default_factory=dict)
    _marks: dict[str, str] = field(default_factory=dict)
    _settled: set[str] = field(default_factory=set)
    _heard: list[str] = field(default_factory=list)
    _owed: bool = False
    _wrote: bool = False
    _calling: bool = False
    _news: asyncio.Event = field(default_factory=asyncio.Event)
    _loop: asyncio.AbstractEventLoop | None = None

    @classmethod
    def of(cls, visitor: Any) -> "OpenPage":
        return cls(visitor.site, visitor.app, visitor.id, visitor.session)

    @property
    def path(self) -> str:
        return f"/{self.app}/{self.id}/"

    def load(self) -> None:
        """The whole page, as on a visit."""
        response = self.site.request("GET", self.path, None, self._headers())
        if response.status != 200:
            raise Broken(f"{self.path}: HTTP {response.status}")
        self._read(_unpacked(response.body))

    @contextmanager
    def calling(self, *, writes: bool = False, by_agent: bool = False) -> Iterator[str]:
        """Around a call by this page's person, for which it gives the key.

        Afterwards the page looks, in the background. After an agent's read it waits to be told.
        """
        self._calling, key = True, uuid4().hex
        try:
            yield key
        finally:
            self._calling = False
            self._wrote |= writes
            if not by_agent:
                self._settled.add(key)
                self._heard.append("")
            if self._loop:
                self._loop.call_soon_threadsafe(self._news.set)

    async def open(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        """Returns its stream, once the page has caught up."""
        self._loop, self._news = asyncio.get_running_loop(), asyncio.Event()
        if not self._status:
            self._read(await self._get(self.path))
        reader, writer = await self._send("/events", {})
        await reader.readuntil(b'"ready"')
        await self._look()
        return reader, writer

    async def listen(self, stream: asyncio.StreamReader) -> None:
        async for line in stream:
            notice = json.loads(line[5:]) if line.startswith(b"data:") else {"kind": "alive"}
            is_shown = notice["kind"] != "read" or notice["tool"] in self._replies
            if notice["kind"] != "alive" and notice["document"] in (None, self.id) and is_shown:
                self._owed |= notice["kind"] == "write"
                self._heard.append(notice["key"])
                self._news.set()
        raise Broken(f"{self.path}: its stream ended")

    async def follow(self, on_error: Callable[[Exception], object]) -> None:
        share = random.random()  # As if the pages had been opened at different times.
        while True:
            try:
                async with asyncio.timeout(share * self._status["recheck"]):
                    await self._news.wait()
            except TimeoutError:
                self._heard.append("")
                if random.random() < self._status["recheck"] / OLDEST_SECONDS:
                    self._owed = True
            share = 1
            self._news.clear()
            try:
                if not self._calling and not self._settled.issuperset(self._heard):
                    await self._look()
            except (Broken, OSError, ValueError) as error:
                on_error(error)

    async def _look(self) -> None:
        owed, wrote, self._owed, self._wrote = self._owed, self._wrote, False, False
        self._heard = []
        if owed or wrote or await self._is_outdated():
            marks = {"Handrail-Refresh": "1", "Handrail-On-Show": " ".join(self._marks.values())}
            self._read(await self._get(self.path, marks))
            self.refreshes += 1

    async def _is_outdated(self) -> bool:
        query = {
            "mark": self._status["mark"],
            "activity": self._status["activity"],
            "reply": [f"{tool}:{stamp}" for tool, stamp in self._replies.items()],
        }
        answer = json.loads(await self._get(f"{self.path}live?{urlencode(query, doseq=True)}"))
        self.checks += 1
        self._status["recheck"] = answer["recheck"]
        if answer["html"]:
            self._status["activity"] = answer["activity"]
        return bool(answer["outdated"])

    def _read(self, html: str) -> None:
        scripts = dict(re.findall(r'<script id="(page-status|replies-shown)"[^>]*>([^<]*)', html))
        self._status = json.loads(scripts["page-status"])
        self._replies = json.loads(scripts["replies-shown"])
        self._marks |= dict(re.findall(r'id="(part-[^"]+)"[^>]* data-mark="(\w+)"', html))

    def _headers(self) -> dict[str, str]:
        return {"Cookie": f"sessionid={self.session}", "Accept-Encoding": "gzip"}

    async def _get(self, path: str, headers: dict[str, str] | None = None) -> str:
        reader, writer = await self._send(path, headers or {})
        try:
            return _unpacked(_unchunked(await reader.read()))
        finally:
            writer.close()

    async def _send(
        self, path: str, headers: dict[str, str]
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        """In HTTP/1.0, so that a response ends with its connection. Returns after the head."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.site.port)
        sent = {"Host": "localhost", **self._headers(), **headers}
        lines = [f"GET {path} HTTP/1.0", *(f"{name}: {value}" for name, value in sent.items())]
        writer.write("\r\n".join([*lines, "", ""]).encode())
        status = (await reader.readuntil(b"\r\n\r\n")).split()[1]
        if status != b"200":
            writer.close()
            raise Broken(f"{path}: HTTP {status.decode()}")
        return reader, writer


def _unchunked(body: bytes) -> bytes:
    """uvicorn sends a response of no stated length in chunks, even in HTTP/1.0."""
    whole = b""
    while head := re.match(rb"([0-9a-f]+)\r\n", body):
        end = head.end() + int(head[1], 16)
        whole, body = whole + body[head.end() : end], body[end + 2 :]
    return whole + body


def _unpacked(body: bytes) -> str:
    return (gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body).decode()


@contextmanager
def kept_open(pages: Sequence[OpenPage], on_error: Callable[[Exception], object]) -> Iterator[None]:
    """Opens every page, and keeps them all current from one thread."""
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    opened, done = threading.Semaphore(0), threading.Event()

    async def keep(page: OpenPage, turn: asyncio.Semaphore) -> None:
        try:
            try:
                async with turn, asyncio.timeout(PATIENCE_SECONDS):
                    stream, writer = await page.open()
            finally:
                opened.release()
            following = asyncio.create_task(page.follow(on_error))
            try:
                await page.listen(stream)
            finally:
                following.cancel()
                writer.close()
        except Exception as error:
            on_error(error)

    async def keep_all() -> None:
        turn = asyncio.Semaphore(OPENING_AT_ONCE)
        tasks = [asyncio.create_task(keep(page, turn)) for page in pages]
        await asyncio.to_thread(done.wait)
        for task in tasks:
            task.cancel()

    thread = threading.Thread(target=lambda: asyncio.run(keep_all()))
    thread.start()
    try:
        for _ in pages:
            opened.acquire()
        yield
    finally:
        done.set()
        thread.join()
        for page in pages:
            page._loop = None
