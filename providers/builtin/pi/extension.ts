import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { type Bridge, type Command, openBridge } from "../plugin/bridge.ts";
import { holdConfirmations, type OpenCall } from "./confirm.ts";
import { offerDelegation } from "./delegate.ts";

type Outcome = "idle" | "done" | "error";
type Dialog = "confirm" | "select" | "input" | "editor" | "custom";

/** What one conversation is doing. */
class Activity {
	working = false;
	compacting = false;
	outcome: Outcome = "idle";
	dialog: Dialog | undefined;
	readonly tools = new Map<string, OpenCall>();

	/** The states that it may be in, as AgentDeck spells them. */
	states(): string {
		if (this.dialog === "confirm") {
			return "needs_approval";
		}
		if (this.dialog && this.tools.size > 0) {
			return "needs_input|needs_approval";
		}
		if (this.dialog && this.dialog !== "custom") {
			return "needs_input";
		}
		return this.working || this.compacting ? "running" : this.outcome;
	}
}

export default function agentdeck(pi: ExtensionAPI): void {
	let bridge: Bridge | undefined;
	let live: ExtensionContext | undefined;
	let activity = new Activity();
	let states = "";
	let since = 0;
	let settled = 0;

	function publish(): void {
		if (!live) {
			return;
		}
		if (activity.states() !== states) {
			states = activity.states();
			since = states === activity.outcome ? settled : Date.now();
		}
		bridge?.publish({
			conversation: live.sessionManager.getSessionId(),
			transcript: live.sessionManager.getSessionFile(),
			states,
			since,
			tool: [...activity.tools.values()].at(-1)?.tool,
			model: live.model?.id,
			size: live.model?.contextWindow,
		});
	}

	/** Makes a handler that changes the activity. pi would show what a handler throws. */
	function note<Event>(change: (event: Event, ctx: ExtensionContext) => unknown) {
		return (event: Event, ctx: ExtensionContext): void => {
			try {
				change(event, ctx);
				publish();
			} catch {
				// AgentDeck then does with the transcript.
			}
		};
	}

	async function execute(command: Command): Promise<string | undefined> {
		if (live?.sessionManager.getSessionId() !== command.conversation) {
			return "another conversation is open";
		}
		if (activity.dialog) {
			return "a dialog is open";
		}
		const resting = live.isIdle() && !activity.working && !activity.compacting;
		if (command.op === "send" && command.text && resting) {
			pi.sendUserMessage(command.text);
		} else if (command.op === "interrupt" && !resting) {
			live.abort();
		} else {
			return resting ? "no turn is running" : "a turn is running";
		}
		return undefined;
	}

	pi.on(
		"session_start",
		note((_, ctx) => {
			// A run with no terminal is somebody's helper, and no session.
			if (ctx.mode === "tui") {
				[live, activity, states, settled] = [ctx, new Activity(), "", 0];
				bridge = openBridge(getAgentDir(), execute);
				holdConfirmations(ctx.ui, () => [...activity.tools.values()]);
			}
		}),
	);
	pi.on("session_shutdown", () => {
		live = undefined;
	});
	pi.on(
		"agent_start",
		note(() => (activity.working = true)),
	);
	pi.on("message_end", ({ message }) => {
		if (message.role === "assistant") {
			activity.outcome = message.stopReason === "error" ? "error" : message.stopReason === "aborted" ? "idle" : "done";
		}
	});
	// agent_end also comes before each retry.
	pi.on(
		"agent_settled",
		note(({ aborted }) => {
			activity.working = false;
			activity.outcome = aborted ? "idle" : activity.outcome;
			activity.tools.clear();
			settled = Date.now();
		}),
	);
	pi.on(
		"tool_execution_start",
		note(({ toolCallId, toolName, args }) => activity.tools.set(toolCallId, { tool: toolName, input: args })),
	);
	pi.on(
		"tool_execution_end",
		note(({ toolCallId }) => activity.tools.delete(toolCallId)),
	);
	pi.on(
		"ui_prompt_start",
		note(({ kind }) => (activity.dialog = kind)),
	);
	pi.on(
		"ui_prompt_end",
		note(() => (activity.dialog = undefined)),
	);
	pi.on(
		"session_before_compact",
		note(() => (activity.compacting = true)),
	);
	const compacted = note(() => (activity.compacting = false));
	pi.on("session_compact", compacted);
	pi.on("session_compact_failed", compacted);
	pi.on(
		"model_select",
		note(() => {}),
	);
	offerDelegation(pi);
}
