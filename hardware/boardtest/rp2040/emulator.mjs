// Boots MicroPython on an emulated RP2040, with a display on its I2C bus and buttons on its pins.
//
// usage: node emulator.mjs TOOLS DISPLAY
//
// TOOLS has micropython.bin and rp2040js, and DISPLAY is the display's I2C address. The file flash.bin keeps the flash.
// USB serial is standard input and output. Commands arrive on descriptor 3 and reports leave on 4, as in simulator.py.
import fs from "node:fs";
import { createRequire } from "node:module";
import net from "node:net";
import path from "node:path";
import { createInterface } from "node:readline";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { installBootROM, romEnd } from "./bootrom.mjs";

const [tools, firstAddress] = process.argv.slice(2);
const { Simulator, USBCDC } = createRequire(path.join(tools, "any"))("rp2040js");

const flashSize = 2 << 20;
const vectorsAt = 0x10000100; // behind the second stage of the boot, which only sets the flash up
const watchdogAt = 0x40058;
const buttonPins = [2, 3, 4, 5];
const usbPacket = 64;

// Times are in the board's nanoseconds.
const millisecond = 1e6;
const cycle = 8; // at 125 MHz
const i2cByte = 22_500; // nine bits at 400 kHz

const { rp2040: mcu, clock } = new Simulator();
const report = (line) => fs.writeSync(4, `${line}\n`);

function loadFlash() {
	if (!fs.existsSync("flash.bin")) {
		mcu.flash.set(fs.readFileSync(path.join(tools, "micropython.bin")));
		fs.writeFileSync("flash.bin", mcu.flash.subarray(0, flashSize));
	}
	mcu.flash.set(fs.readFileSync("flash.bin"));
	const file = fs.openSync("flash.bin", "r+");
	return (offset, count) => fs.writeSync(file, mcu.flash, offset, count, offset);
}

/** Like a real host, it sends a packet only when it has data, and the board has room. */
function connectUSB() {
	const usb = mcu.usbCtrl;
	const cdc = new USBCDC(usb);
	let unsent = Buffer.alloc(0);
	let room = 0;
	const send = () => {
		const packet = unsent.subarray(0, Math.min(room, usbPacket));
		if (packet.length > 0) {
			unsent = unsent.subarray(packet.length);
			room = 0;
			usb.endpointReadDone(cdc.outEndpoint, packet);
		}
	};
	usb.onEndpointRead = (endpoint, size) => {
		if (endpoint === cdc.outEndpoint) {
			room = size;
			send();
		}
	};
	cdc.onDeviceConnected = () => report("running");
	cdc.onSerialData = (data) => fs.writeSync(1, data);
	process.stdin.on("data", (data) => {
		unsent = Buffer.concat([unsent, data]);
		send();
	});
}

/** Reports each transfer that the display acknowledges. It returns a function that connects a fresh one at an address. */
function connectDisplay(address) {
	const bus = mcu.i2c[0];
	let bytes = [];
	bus.onConnect = (to) => {
		clock.tick(i2cByte);
		const wired = [0, 1].every((pin) => mcu.gpio[pin].functionSelect === 3); // I2C
		const answers = wired && to === address;
		bus.completeConnect(answers);
		if (!answers) {
			bus.setInterrupts(1 << 4); // TX_EMPTY, which the chip raises after an abort and rp2040js does not
		}
	};
	bus.onWriteByte = (byte) => {
		clock.tick(i2cByte);
		bytes.push(byte);
		bus.completeWrite(true);
	};
	bus.onStop = () => {
		if (bytes.length > 0) {
			report(`i2c ${Buffer.from(bytes).toString("hex")}`);
		}
		bytes = [];
		bus.completeStop();
	};
	return (newAddress) => {
		address = newAddress;
		report("reset");
	};
}

/** Returns a function that drives a pin through pairs of a level and its milliseconds, after any earlier ones. */
function connectButtons() {
	const busyUntil = new Map();
	const drive = (pin, level) => {
		const high = level === 1 && pin.pullupEnabled; // an open switch leaves the pin to its resistor
		if (high !== pin.inputValue) {
			pin.setInputValue(high);
		}
	};
	for (const number of buttonPins) {
		mcu.gpio[number].setInputValue(true);
	}
	return (number, pairs) => {
		let at = Math.max(clock.nanos, busyUntil.get(number) ?? 0);
		for (let i = 0; i < pairs.length; i += 2) {
			clock.createAlarm(() => drive(mcu.gpio[number], pairs[i])).schedule(at - clock.nanos);
			at += Math.max(pairs[i + 1] * millisecond, 3000); // the shortest bounce outruns the interrupt's handler
		}
		busyUntil.set(number, at);
	};
}

/** Runs the processor for a millisecond of the board's time. */
function runSlice(runROM) {
	const { core } = mcu;
	const end = clock.nanos + millisecond;
	while (clock.nanos < end) {
		if (core.waiting) {
			clock.tick(Math.min(clock.nextAlarm ? clock.nanosToNextAlarm : millisecond, end - clock.nanos));
		} else if (core.PC < romEnd) {
			runROM();
		} else {
			clock.tick(core.executeInstruction() * cycle);
		}
	}
}

const ignore = () => {};
mcu.logger = { debug: ignore, info: ignore, warn: ignore, error: ignore }; // it tells of each register that it does not model
mcu.onBreak = () => {
	throw new Error(`the processor stopped at 0x${mcu.core.PC.toString(16)}`);
};
mcu.peripherals[watchdogAt].onWatchdogTrigger = () => {
	throw new Error("the watchdog has reset the board");
};
const runROM = installBootROM(mcu, loadFlash());
connectUSB();
const setDisplay = connectDisplay(Number(firstAddress));
const wave = connectButtons();

const commands = createInterface(new net.Socket({ fd: 3, writable: false }));
commands.on("close", () => process.exit()); // the test has died
commands.on("line", (line) => {
	const [command, ...words] = line.split(" ");
	const [first, ...rest] = words.map(Number);
	({ wave, display: setDisplay })[command](first, rest);
});

mcu.core.VTOR = vectorsAt;
mcu.core.reset();
// The board's clock falls behind while it works, and never runs faster than the real one.
for (let due = performance.now(); ; due = Math.max(due + 1, performance.now() - 5)) {
	runSlice(runROM);
	const early = due - performance.now();
	await (early > 0 ? sleep(early) : nextTurn());
}
