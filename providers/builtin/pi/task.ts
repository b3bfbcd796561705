// AgentDeck's bounds on a delegated task. pi never asks, and counts no turns.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

type Bounds = {
	/** The only tools that may run. With no list, all may. */
	permitted?: string[];
	turns?: number;
	refusal: string;
	limit: string;
};

export default function task(pi: ExtensionAPI): void {
	const bounds: Bounds = JSON.parse(process.env.AGENTDECK_BOUNDS ?? "");
	let turns = 0;

	pi.on("tool_call", ({ toolName }) => {
		const permitted = bounds.permitted?.includes(toolName) ?? true;
		return permitted ? undefined : { block: true, reason: bounds.refusal };
	});
	pi.on("turn_start", (_, ctx) => {
		turns++;
		if (bounds.turns && turns > bounds.turns) {
			pi.appendEntry(bounds.limit);
			ctx.abort();
		}
	});
}
