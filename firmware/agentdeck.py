"""The AgentDeck board: pages in, button edges out. See docs/wire-protocol.md."""

import binascii
import time

import framebuf
import machine
from agentdeck_buttons import Buttons
from agentdeck_link import Link
from agentdeck_panel import PAGES, WIDTH, Panel

PROTOCOL = 1
VERSION = 2  # equals Version in firmware.go

PASS_MS = 5  # the longest that the loop sleeps
WAIT_LIT_MS = 60_000  # then USB WAIT goes dark, to spare the panel
WATCHDOG_MS = 8000
WATCHDOG_CTRL = 0x40058000
WATCHDOG_ENABLE = 1 << 30


class Board:
    def __init__(self) -> None:
        self.link = Link()
        self.panel = Panel()
        self.buttons = Buttons(self.on_button)
        self.staged = bytearray(WIDTH * PAGES)
        self.timeout = 0  # the host's, in ms; 0 while there is no host
        self.heard = time.ticks_ms()
        self.unacked = -1  # the frame that is being written to the panel
        self.wait_for_host()

    def step(self) -> None:
        """One pass handles at most one line and one page, so that nothing starves."""
        words = self.link.receive(0 if self.panel.busy() else PASS_MS)
        self.check_host()
        if words:
            try:
                self.handle(words)
            except (ValueError, IndexError):
                pass  # the frame's checksum tells the host of a page that was refused
        self.buttons.step()
        self.panel.step()
        if self.unacked >= 0 and not self.panel.busy():
            self.link.send(f"A {self.unacked} ok")
            self.unacked = -1

    def check_host(self) -> None:
        quiet = time.ticks_diff(time.ticks_ms(), self.heard)
        if not self.timeout:
            if quiet > WAIT_LIT_MS:
                self.panel.light(False)
        elif quiet > self.timeout:
            self.wait_for_host()

    def wait_for_host(self) -> None:
        self.timeout = 0
        self.unacked = -1
        picture = framebuf.FrameBuffer(self.staged, WIDTH, PAGES * 8, framebuf.MONO_VLSB)
        picture.fill(0)
        picture.text("USB WAIT", 32, 28)
        self.panel.show(self.staged)
        self.panel.light(True)

    def handle(self, words: list[bytes]) -> None:
        kind = words[0]
        if kind == b"H":
            self.greet(int(words[1]), int(words[2]))
        elif not self.timeout:
            return
        elif kind == b"P":
            self.stage(int(words[1]), int(words[2]), binascii.a2b_base64(words[3]))
        elif kind == b"S":
            self.show(int(words[1]), int(words[2], 16))
        elif kind == b"C":
            self.panel.configure(int(words[1]) & 0xFF, words[3] == b"1", words[4] == b"sh1106")
            self.panel.light(words[2] == b"1")
        elif kind == b"K":
            self.link.send(f"K {self.panel.address} {self.buttons.count}")
        self.heard = time.ticks_ms()

    def greet(self, nonce: int, timeout: int) -> None:
        self.timeout = 0
        self.buttons.step()  # with no host, so that earlier presses go nowhere
        self.buttons.count = 0
        self.timeout = timeout
        self.unacked = -1
        self.link.send(f"ready {PROTOCOL} {VERSION} {nonce} {self.panel.address}")

    def stage(self, page: int, column: int, data: bytes) -> None:
        if 0 <= page < PAGES and 0 <= column <= WIDTH - len(data):
            start = page * WIDTH + column
            self.staged[start : start + len(data)] = data

    def show(self, seq: int, checksum: int) -> None:
        if binascii.crc32(self.staged) == checksum:
            self.panel.show(self.staged)
            self.unacked = seq
        else:
            self.link.send(f"A {seq} bad")

    def on_button(self, button: int, down: bool) -> None:
        if self.timeout:
            motion = "down" if down else "up"
            self.link.send(f"B {self.buttons.count} {button} {motion}")


def run() -> None:
    board = Board()
    # Armed only now: a failure to start must leave the REPL usable.
    watchdog = machine.WDT(timeout=WATCHDOG_MS)
    try:
        while True:
            watchdog.feed()
            board.step()
    except KeyboardInterrupt:
        # The watchdog has no stop call, and would reset the board during an install.
        machine.mem32[WATCHDOG_CTRL] &= ~WATCHDOG_ENABLE
