// AgentDeck's SAFE mode: pi asks before each tool that does more than read.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const readers: ReadonlySet<string> = new Set(["read", "grep", "find", "ls"]);

export default function askFirst(pi: ExtensionAPI): void {
	pi.on("tool_call", async (event, ctx) => {
		if (readers.has(event.toolName)) {
			return undefined;
		}
		const input = event.input as Record<string, unknown>;
		const subject = String(input.command ?? input.path ?? JSON.stringify(input));
		if (ctx.hasUI && (await ctx.ui.confirm(`Allow ${event.toolName}?`, subject))) {
			return undefined;
		}
		ctx.abort();
		return { block: true, reason: "The user did not allow this." };
	});
}
