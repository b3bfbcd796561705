import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { hold, holdProgram } from "../plugin/hold.ts";

type Confirm = ExtensionUIContext["confirm"];

/** A tool call that has started, or waits for approval. */
export interface OpenCall {
	tool: string;
	input: unknown;
}

const alwaysRule = `Answer Yes whenever pi asks this same question about this same tool call, with the same input.
That lasts until you quit pi, reload it or open another conversation.`;

/**
 * Offers each extension's yes-or-no question in AgentDeck's inbox too. pi has no approvals of its own, and
 * no event by which to answer a dialog, so this wraps the one confirm function that all extensions share.
 */
export function holdConfirmations(ui: ExtensionUIContext & { agentdeckConfirm?: Confirm }, openCalls: () => OpenCall[]): void {
	if (!holdProgram) {
		return;
	}
	ui.agentdeckConfirm ??= ui.confirm;
	const ask = ui.agentdeckConfirm;
	const allowed = new Set<string>();
	ui.confirm = async (title, message, options) => {
		const calls = openCalls();
		const details = { message, "open tool calls": calls.length > 0 ? calls : undefined };
		const key = JSON.stringify([title, details]);
		if (allowed.has(key) && !options?.signal?.aborted) {
			return true;
		}
		const dismiss = new AbortController();
		let inInbox: boolean | undefined;
		const withdraw = hold({ heading: title, details, rule: calls.length > 0 ? alwaysRule : undefined }, (decision) => {
			inInbox = decision !== "deny";
			if (decision === "always") {
				allowed.add(key);
			}
			dismiss.abort();
		});
		try {
			const signal = options?.signal ? AbortSignal.any([options.signal, dismiss.signal]) : dismiss.signal;
			const inTerminal = await ask(title, message, { ...options, signal });
			return inInbox ?? inTerminal;
		} finally {
			withdraw();
		}
	};
}
