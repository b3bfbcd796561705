import { execFile as runHook } from "node:child_process";

/** Installing puts the whole path here, if inbox.hold names the CLI. Without one, nothing is held. */
export const holdProgram: string = "";

export type Decision = "once" | "always" | "deny";

/** A request for approval. Its heading and details are all that would be allowed. */
export interface Approval {
	heading: string;
	details: object;
	/** What "always" adds, in words. Without it, that is not offered. */
	rule?: string;
}

/**
 * Offers a request in AgentDeck's inbox, beside the CLI's own dialog, and returns how to withdraw it.
 * It calls decided at most once, never after that, and never for a failure.
 */
export function hold(approval: Approval, decided: (decision: Decision) => unknown): () => void {
	const withdrawn = new AbortController();
	const finish = async (error: unknown, stdout: string): Promise<void> => {
		const word = stdout.trim();
		if (!error && !withdrawn.signal.aborted && (word === "once" || word === "always" || word === "deny")) {
			await decided(word);
		}
	};
	try {
		const input = JSON.stringify(approval);
		const options = { signal: withdrawn.signal, windowsHide: true };
		const hook = runHook(holdProgram, ["hold"], options, (error, stdout) => finish(error, stdout).catch(() => {}));
		hook.stdin?.on("error", () => {}).end(input);
	} catch {
		// The CLI's own dialog is open.
	}
	return () => withdrawn.abort();
}

/** The requests of a CLI that gives each an id. Each is offered only once. */
export class Holds {
	private readonly held = new Map<string, () => void>();

	add(id: string, approval: Approval, decided: (decision: Decision) => unknown): void {
		if (holdProgram && !this.held.has(id)) {
			this.held.set(id, hold(approval, decided));
		}
	}

	/** Withdraws all others. */
	keep(ids: string[]): void {
		for (const [id, withdraw] of this.held) {
			if (!ids.includes(id)) {
				withdraw();
				this.held.delete(id);
			}
		}
	}
}
