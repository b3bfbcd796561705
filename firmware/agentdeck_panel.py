"""A 128x64 SSD1306 or SH1106 on I2C, which may come and go."""

import time

from machine import I2C, Pin

WIDTH = 128
PAGES = 8
ALL_PAGES = (1 << PAGES) - 1
ADDRESSES = (0x3C, 0x3D)
PROBE_MS = 500
# Has the last host's flip and controller, which USB WAIT needs before any host is there.
MOUNTING_FILE = "agentdeck_panel.txt"

COMMANDS = b"\x00"
DATA = b"\x40"
NOP = b"\xe3"
OFF = b"\xae"
ON = b"\xaf"
# Clock, 64 rows, no offset, start line 0, row wiring, show the RAM, not inverted.
SETUP = b"\xd5\x80\xa8\x3f\xd3\x00\x40\xda\x12\xa4\xa6"
SETUP_SSD1306 = b"\x8d\x14\x20\x02"  # charge pump, page addressing
SETUP_SH1106 = b"\xad\x8b"  # charge pump
UPRIGHT = b"\xa1\xc8"
FLIPPED = b"\xa0\xc0"


def load_mounting() -> tuple[bool, bool]:
    """Returns whether the panel is flipped, and whether it is an SH1106."""
    try:
        with open(MOUNTING_FILE, "rb") as file:
            saved = file.read(32)
    except OSError:  # no host has asked for either
        saved = b""
    return b"flip" in saved, b"sh1106" in saved


def save_mounting(flip: bool, sh1106: bool) -> None:
    try:
        with open(MOUNTING_FILE, "w") as file:
            file.write(("flip " if flip else "") + ("sh1106" if sh1106 else "ssd1306"))
    except OSError:  # on a full flash they still hold until the power goes
        pass


class Panel:
    """Holds what the panel should show. Each step brings it one transfer closer."""

    def __init__(self) -> None:
        self.bus = I2C(0, sda=Pin(0), scl=Pin(1), freq=400_000)
        self.address = 0  # 0 while no panel answers
        self.frame = bytearray(WIDTH * PAGES)
        self.contrast = 0x40
        self.flip, self.sh1106 = load_mounting()
        self.lit = True
        self.needs_setup = True
        self.needs_light = True
        self.dirty = ALL_PAGES  # a bit for each page
        self.probed = time.ticks_ms()
        self.probe()

    def show(self, frame: bytearray) -> None:
        for page in range(PAGES):
            start, end = page * WIDTH, (page + 1) * WIDTH
            data = frame[start:end]
            if data != self.frame[start:end]:
                self.frame[start:end] = data
                self.dirty |= 1 << page

    def configure(self, contrast: int, flip: bool, sh1106: bool) -> None:
        if flip != self.flip or sh1106 != self.sh1106:
            self.needs_setup = True
            save_mounting(flip, sh1106)
        self.needs_light |= contrast != self.contrast
        self.contrast, self.flip, self.sh1106 = contrast, flip, sh1106

    def light(self, lit: bool) -> None:
        self.needs_light |= lit != self.lit
        self.lit = lit

    def busy(self) -> bool:
        return self.address != 0 and (self.needs_setup or self.dirty != 0 or self.needs_light)

    def step(self) -> None:
        if not self.busy():
            if time.ticks_diff(time.ticks_ms(), self.probed) >= PROBE_MS:
                self.probe()
        elif self.needs_setup:
            self.set_up()
        elif self.dirty:
            self.write_page()
        else:  # last, so that the noise in a new panel's RAM is never seen
            self.needs_light = False
            self.write(COMMANDS + bytes((0x81, self.contrast)) + (ON if self.lit else OFF))

    def probe(self) -> None:
        self.probed = time.ticks_ms()
        for address in (self.address,) if self.address else ADDRESSES:
            self.address = address
            if self.write(COMMANDS + NOP):
                return

    def set_up(self) -> None:
        self.needs_setup, self.dirty, self.needs_light = False, ALL_PAGES, True
        chip = SETUP_SH1106 if self.sh1106 else SETUP_SSD1306
        self.write(COMMANDS + OFF + SETUP + chip + (FLIPPED if self.flip else UPRIGHT))

    def write_page(self) -> None:
        page = 0
        while not self.dirty & 1 << page:
            page += 1
        self.dirty &= ~(1 << page)
        column = 2 if self.sh1106 else 0  # the glass is centred in its 132 columns
        if self.write(COMMANDS + bytes((0xB0 | page, column, 0x10))):
            self.write(DATA + self.frame[page * WIDTH : (page + 1) * WIDTH])

    def write(self, data: bytes) -> bool:
        try:
            # A refusal in mid-transfer gives a short count, not an error.
            if self.bus.writeto(self.address, data) == len(data):
                return True
        except OSError:
            pass
        self.address = 0
        self.needs_setup = True
        return False
