// Stands in for the RP2040's boot ROM, which no package has. The SDK looks each routine up by a code of
// two letters, and calls the address that it gets. There are no floating-point routines.

/** The processor is in the ROM below this address. */
export const romEnd = 0x4000;

const versionAt = 0x13;
const lookupPointerAt = 0x18;
const lookupAt = 0x100;
const routinesAt = 0x200;

/** Returns a function that runs the routine at which the processor stands. onFlashChange is told of each range that is written. */
export function installBootROM(mcu, onFlashChange) {
	const { core, flash } = mcu;
	const rom = new DataView(mcu.bootrom.buffer);
	rom.setUint8(versionAt, 3);
	rom.setUint16(lookupPointerAt, lookupAt | 1, true);

	const read = (from, count) => Uint8Array.from({ length: count }, (_, i) => mcu.readUint8(from + i));
	const write = (to, bytes) => {
		for (const [i, byte] of bytes.entries()) {
			mcu.writeUint8(to + i, byte);
		}
		return to;
	};
	const copy = (to, from, count) => write(to, read(from, count));
	const fill = (to, value, count) => write(to, new Uint8Array(count).fill(value));
	const bits = (value) => [...value.toString(2).padStart(32, "0")];
	const nothing = () => 0;
	const noFloats = () => {
		throw new Error("the firmware used floating point, which needs the real boot ROM");
	};
	const routines = Object.entries({
		MC: copy,
		C4: copy,
		MS: fill,
		S4: fill,
		L3: Math.clz32,
		T3: (value) => (value === 0 ? 32 : 31 - Math.clz32(value & -value)),
		P3: (value) => bits(value).filter((bit) => bit === "1").length,
		R3: (value) => Number.parseInt(bits(value).reverse().join(""), 2),
		RE: (offset, count) => {
			flash.fill(0xff, offset, offset + count);
			return onFlashChange(offset, count);
		},
		RP: (offset, from, count) => {
			for (const [i, byte] of read(from, count).entries()) {
				flash[offset + i] &= byte; // programming only clears bits
			}
			return onFlashChange(offset, count);
		},
		IF: nothing,
		EX: nothing,
		FC: nothing,
		CX: nothing,
	});
	const lookUp = (_table, code) => {
		const name = String.fromCharCode(code & 0xff, code >> 8);
		const index = routines.findIndex(([known]) => known === name);
		return index < 0 ? romEnd / 2 : (routinesAt + 4 * index) | 1; // the tables of floating point are all zeros
	};

	return () => {
		const at = core.PC & ~1;
		const routine = at === lookupAt ? lookUp : (routines[(at - routinesAt) / 4]?.[1] ?? noFloats);
		core.registers[0] = routine(core.registers[0], core.registers[1], core.registers[2]);
		core.PC = core.LR & ~1;
	};
}
