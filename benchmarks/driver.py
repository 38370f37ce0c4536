"""A closed-loop crowd: as one person finishes, the next arrives."""

import asyncio
import statistics
import time
from dataclasses import dataclass, field
from random import Random
from typing import Any, Protocol

import aiohttp
import orjson


@dataclass
class Browser:
    """One person's connection, which times their saves."""

    session: aiohttp.ClientSession
    random: Random
    saves: list[float]
    enrolments: list[float] = field(default_factory=list)
    pause: float = 0
    """The mean number of seconds that the person thinks before each save."""

    async def think(self) -> None:
        """Wait for as long as this person takes over a trial."""
        if self.pause:
            await asyncio.sleep(self.random.uniform(0, 2 * self.pause))

    async def ask(self, method: str, url: str, json: object = None, **options: Any) -> bytes:
        """Make a request, following redirects. `self.url` is where it ended."""
        if json is not None:
            headers = options.get("headers", {}) | {"Content-Type": "application/json"}
            options |= {"data": orjson.dumps(json), "headers": headers}
        async with self.session.request(method, url, **options) as reply:
            self.url = str(reply.url)
            body = await reply.read()
            if reply.status != 200:
                raise RuntimeError(f"{method} {url} gave {reply.status}: {body[:500]!r}")
            return body

    async def save(self, method: str, url: str, json: object = None, **options: Any) -> None:
        """Make a request that stores a trial."""
        await self.think()
        start = time.perf_counter()
        await self.ask(method, url, json, **options)
        self.saves.append(time.perf_counter() - start)

    async def enrol(self, method: str, url: str, json: object = None, **options: Any) -> bytes:
        """Make the request that gives the person a place."""
        start = time.perf_counter()
        body = await self.ask(method, url, json, **options)
        self.enrolments.append(time.perf_counter() - start)
        return body


class Platform(Protocol):
    """A running server with the workload's study."""

    pid: int

    async def take_part(self, browser: Browser) -> None:
        """Go from the link to the last page."""

    def stored(self) -> int:
        """Wait for any work that is still owed, and return the number of rated trials stored."""


@dataclass
class Load:
    """What a crowd measured."""

    people_a_second: float = 0
    saves: list[float] = field(default_factory=list)
    enrolments: list[float] = field(default_factory=list)

    @property
    def save_p95(self) -> float:
        """In milliseconds."""
        return 1000 * statistics.quantiles(self.saves, n=20, method="inclusive")[-1]


def crowd(
    platform: Platform,
    people: int,
    at_once: int,
    seed: int = 0,
    pause: float = 0,
    load: Load | None = None,
) -> Load:
    """Send people through, and time it until everything of theirs is stored and scored.

    Pass a `load` to read it while it fills.
    """
    load, before = load or Load(), platform.stored()
    waiting = iter(range(people))

    async def seat() -> None:
        for number in waiting:
            async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:
                random = Random(f"{seed} {number}")
                browser = Browser(session, random, load.saves, load.enrolments, pause)
                await browser.think()
                await platform.take_part(browser)

    async def everyone() -> None:
        await asyncio.wait_for(asyncio.gather(*(seat() for _ in range(at_once))), 900)

    start = time.perf_counter()
    asyncio.run(everyone())
    stored = platform.stored() - before
    load.people_a_second = people / (time.perf_counter() - start)
    if stored != 6 * people:
        raise RuntimeError(f"{people} people left {stored} rated trials")
    return load
