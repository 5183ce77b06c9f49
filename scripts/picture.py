"""Make the README's pictures from the running program.

    python -m scripts.picture [--size 124x41] [--light] [FILE]

It plays `solo` in a pseudo-terminal by following the hints, and draws what the terminal then
shows. It needs pillow, pyte and the DejaVu Sans Mono font, and does not run on Windows.
Without a FILE it also takes the pictures of a phone and the shared screen, which need Chromium.
"""

import argparse
import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time

import pyte
from PIL import Image, ImageDraw, ImageFont

from scripts import web_pictures

CELL_WIDTH, CELL_HEIGHT, MARGIN = 10, 20, 12
DARK, LIGHT = ("#d8d8d8", "#1c1c22"), ("#202020", "#fafafa")
TURNS = 9
PATIENCE = 60

# A terminal draws these itself, so that they join up whatever the font's line height.
BLOCKS = {"█": (0, 1), "▂": (0.75, 1), "▀": (0, 0.5), "▄": (0.5, 1)}


def draw(screen: pyte.Screen, light: bool = False) -> Image.Image:
    ink, paper = LIGHT if light else DARK
    fonts = [ImageFont.truetype(f"DejaVuSansMono{face}.ttf", 17) for face in ("", "-Bold")]
    size = (screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, paper)
    pen = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            front = ink if cell.fg == "default" else f"#{cell.fg}"
            back = paper if cell.bg == "default" else f"#{cell.bg}"
            if cell.reverse:
                front, back = back, front
            x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            right, bottom = x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1
            pen.rectangle((x, y, right, bottom), fill=back)
            if cell.data in BLOCKS:
                top, end = (y + CELL_HEIGHT * part for part in BLOCKS[cell.data])
                pen.rectangle((x, top, right, end - 1), fill=front)
            elif cell.data.strip():
                pen.text((x, y), cell.data, font=fonts[cell.bold], fill=front)
            if cell.underscore:
                pen.line((x, bottom - 1, right, bottom - 1), fill=front)
    return image


class Terminal:
    def __init__(self, arguments: list[str], columns: int, rows: int) -> None:
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        environment = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        environment.pop("NO_COLOR", None)
        self._process = subprocess.Popen(
            [sys.executable, "-m", "p2p_sequence", *arguments],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment,
        )
        os.close(slave)

    def type(self, keys: str) -> None:
        os.write(self._master, keys.encode())

    def wait_for(self, *texts: str) -> str:
        """The first of `texts` to be on the screen once the program has stopped drawing."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            if select.select([self._master], [], [], 0.1)[0]:
                self._stream.feed(os.read(self._master, 65536))
                continue
            for text in texts:
                if any(text in line for line in self.screen.display):
                    return text
        sys.exit("\n".join([*self.screen.display, f"The screen never showed {texts[0]!r}."]))

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._master)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the README's pictures of a game.")
    parser.add_argument("file", nargs="?", help="where to put the terminal's picture alone")
    parser.add_argument("--size", default="124x41", help="the terminal's columns and rows")
    parser.add_argument("--light", action="store_true", help="a light terminal")
    arguments = parser.parse_args()
    columns, rows = map(int, arguments.size.split("x"))
    with tempfile.TemporaryDirectory() as data:
        game = ["solo", "--players", "3", "--sequences", "3", "--name", "Ada", "--data-dir", data]
        terminal = Terminal(game, columns, rows)
        try:
            for _ in range(TURNS):
                terminal.wait_for("YOUR TURN")
                terminal.type("!")
                terminal.wait_for("Hint:")
                terminal.type("\r")
                terminal.wait_for("Waiting for", "You exchanged")
            terminal.wait_for("YOUR TURN")
            terminal.type("!")
            terminal.wait_for("Hint:")
            image = draw(terminal.screen, arguments.light)
        finally:
            terminal.close()
    file = arguments.file or web_pictures.DOCS / "game.png"
    image.quantize(256, dither=Image.Dither.NONE).save(file, optimize=True)
    if not arguments.file:
        web_pictures.main()


if __name__ == "__main__":
    main()
