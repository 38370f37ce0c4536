"""A real display whose pixels this process reads, knowing nothing of the page that draws them."""

import mmap
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 1024, 800
BLANKING = 40
Point = tuple[int, int]
IsLit = Callable[[int, int, int], bool]


@dataclass(frozen=True)
class Screen:
    """`pixels` is the display's own memory: blue, green, red and a spare byte for each pixel."""

    display: str
    pixels: memoryview

    def find(self, red: int, green: int, blue: int) -> Point:
        """Wait for a colour, and return its topmost, leftmost pixel."""
        image = np.frombuffer(self.pixels, np.uint8).reshape(HEIGHT, WIDTH, 4)
        for _ in range(200):
            for y, x in np.argwhere((image[..., :3] == (blue, green, red)).all(axis=2)):
                return int(x), int(y)
            time.sleep(0.1)
        raise RuntimeError("The browser's window is not on the screen.")

    def watch(
        self, probes: Mapping[str, tuple[Point, IsLit]], seconds: float
    ) -> Iterator[tuple[str, float]]:
        """Each probe that lights up, and when. It looks about 2,000 times a second."""
        places = {name: 4 * (y * WIDTH + x) for name, ((x, y), _) in probes.items()}
        lit, end = dict.fromkeys(probes, False), time.perf_counter() + seconds
        while (now := time.perf_counter()) < end:
            for name, place in places.items():
                blue, green, red = self.pixels[place : place + 3]
                was, lit[name] = lit[name], probes[name][1](red, green, blue)
                if lit[name] and not was:
                    yield name, now
            time.sleep(0.0004)


@contextmanager
def open_screen(hz: int) -> Iterator[Screen]:
    """An Xvfb display that refreshes at this rate."""
    with tempfile.TemporaryDirectory() as folder:
        options = f"-displayfd 1 -noreset -nolisten tcp -nocursor -screen 0 {WIDTH}x{HEIGHT}x24"
        command = ["Xvfb", *options.split(), "-fbdir", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
            try:
                assert xvfb.stdout
                display = f":{int(xvfb.stdout.readline())}"
                _set_rate(display, hz)
                yield Screen(display, _pixels(Path(folder) / "Xvfb_screen0"))
            finally:
                xvfb.terminate()


def _set_rate(display: str, hz: int) -> None:
    megahertz = hz * (WIDTH + BLANKING) * (HEIGHT + BLANKING) / 1e6
    timings = " ".join(f"{n} {n + 8} {n + 16} {n + BLANKING}" for n in (WIDTH, HEIGHT))
    for change in (
        f"--newmode chosen {megahertz} {timings}",
        "--addmode screen chosen",
        "--output screen --mode chosen",
    ):
        subprocess.run(["xrandr", "--display", display, *change.split()], check=True)


def _pixels(xwd_file: Path) -> memoryview:
    """In the XWD format a header and a table of colours come first."""
    with xwd_file.open("rb") as file:
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    header = struct.unpack_from(">25I", memory)
    start = header[0] + 12 * header[19]
    return memoryview(memory)[start : start + 4 * WIDTH * HEIGHT]
