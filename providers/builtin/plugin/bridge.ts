// Installed by agentdeck. To remove it, run: agentdeck integration uninstall PROVIDER
//
// It keeps a status file, which holds no conversation text, and takes commands on a socket.
// Both are in a folder that only their owner can enter. A failure here must never reach the CLI.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import * as net from "node:net";
import * as path from "node:path";

export interface Command {
	op: "send" | "interrupt" | "stop";
	conversation: string;
	text?: string;
	/** The prompt's settings, for a CLI that does not keep them. */
	settings?: object;
}

/** Carries out a command. It returns why not, if it did nothing. */
export type Execute = (command: Command) => Promise<string | undefined>;

export interface Bridge {
	execute: Execute;
	publish(status: object): void;
}

/** A prompt has at most 1 MiB, and JSON makes a byte at most six. */
const maxCommand = 7 << 20;

/** A longer path would be cut short, and so lie outside the folder. */
const maxSocketPath = 103;

function quietly(action: () => void): void {
	try {
		action();
	} catch {
		// AgentDeck then does with the CLI's own files.
	}
}

/** Returns the process's one bridge, which outlives a reload of this script. */
export function openBridge(home: string, execute: Execute): Bridge {
	const shared = globalThis as { agentdeckBridge?: Bridge };
	shared.agentdeckBridge ??= createBridge(path.join(home, "agentdeck"), execute);
	shared.agentdeckBridge.execute = execute;
	return shared.agentdeckBridge;
}

function createBridge(folder: string, execute: Execute): Bridge {
	const base = path.join(folder, String(process.pid));
	const pidNamespace = ownNamespace();
	let published = "";
	const bridge: Bridge = {
		execute,
		publish: (status) =>
			quietly(() => {
				const text = JSON.stringify({ ...status, pidNamespace });
				if (text !== published) {
					fs.writeFileSync(`${base}.new`, text, { mode: 0o600 });
					replace(`${base}.new`, `${base}.json`);
					published = text;
				}
			}),
	};
	quietly(() => {
		fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
		fs.chmodSync(folder, 0o700);
		sweep(folder);
		process.once("exit", () => quietly(() => sweep(folder)));
		listen(`${base}.sock`, bridge);
	});
	return bridge;
}

/** Names the pid namespace, on Linux. A container that shares the folder has another, in which our pids mean nothing. */
function ownNamespace(): string | undefined {
	try {
		return fs.readlinkSync("/proc/self/ns/pid");
	} catch {
		return undefined;
	}
}

function inOtherNamespace(folder: string, pid: number): boolean {
	try {
		const { pidNamespace } = JSON.parse(fs.readFileSync(path.join(folder, `${pid}.json`), "utf8"));
		return pidNamespace !== undefined && pidNamespace !== ownNamespace();
	} catch {
		return false;
	}
}

/** Removes the files of this pid, and of processes that have ended. */
function sweep(folder: string): void {
	for (const name of fs.readdirSync(folder)) {
		const pid = Number(/^(\d+)\.(json|new|sock)$/.exec(name)?.[1]);
		const ended = pid > 0 && !alive(pid) && !inOtherNamespace(folder, pid);
		if (pid === process.pid || ended) {
			fs.rmSync(path.join(folder, name), { force: true });
		}
	}
}

function alive(pid: number): boolean {
	try {
		return process.kill(pid, 0);
	} catch {
		return false;
	}
}

function listen(socket: string, bridge: Bridge): void {
	const server = net.createServer((peer) => serve(peer, bridge)).on("error", () => {});
	if (process.platform === "win32") {
		// There the file names a pipe, to which other users cannot write.
		const pipe = `\\\\.\\pipe\\agentdeck-${randomUUID()}`;
		server.listen(pipe, () => quietly(() => fs.writeFileSync(socket, pipe))).unref();
	} else if (Buffer.byteLength(socket) <= maxSocketPath) {
		server.listen(socket, () => quietly(() => fs.chmodSync(socket, 0o600))).unref();
	}
}

/** Windows replaces no file while it is being read, which takes a moment. */
function replace(draft: string, file: string): void {
	for (let left = process.platform === "win32" ? 10 : 0; left > 0; left--) {
		try {
			fs.renameSync(draft, file);
			return;
		} catch {
			Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
		}
	}
	fs.renameSync(draft, file);
}

/** Answers one line of JSON with another. After a failure, it hangs up with no answer. */
function serve(peer: net.Socket, bridge: Bridge): void {
	const drop = () => peer.destroy();
	let line = "";
	peer.unref().setEncoding("utf8").setTimeout(10_000, drop).on("error", drop);
	peer.on("data", async (chunk: string) => {
		line += chunk;
		if (line.length > maxCommand) {
			drop();
		} else if (chunk.endsWith("\n")) {
			peer.removeAllListeners("data");
			try {
				peer.end(`${JSON.stringify({ refused: await bridge.execute(JSON.parse(line)) })}\n`);
			} catch {
				drop();
			}
		}
	});
}
