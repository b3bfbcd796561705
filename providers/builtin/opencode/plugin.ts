import { homedir } from "node:os";
import { join } from "node:path";
import type { Event } from "@opencode-ai/sdk/v2";
import { type Command, openBridge } from "../plugin/bridge.ts";

/** The part of OpenCode's client that is used. */
interface Client {
	session: Record<"promptAsync" | "abort", (call: { path: { id: string }; body?: object }) => Promise<{ error?: unknown }>>;
}

/** What one conversation or subagent of this process is doing. Times are Unix milliseconds. */
interface Activity {
	id: string;
	busy: boolean;
	retrying: boolean;
	since: number;
	asks: { id: string; question: boolean; since: number }[];
}

/** How many conversations at rest are remembered. */
const recent = 16;

// OpenCode may start the plugin more than once in a process.
const activities = new Map<string, Activity>();
let speaker: Client | undefined;

function setStatus(id: string, status: string): void {
	const busy = status !== "idle";
	const retrying = status === "retry";
	const known = activities.get(id);
	if (known?.busy === busy) {
		known.retrying = retrying;
		return;
	}
	// A request outlives an aborted turn, with no event to end it.
	activities.delete(id);
	activities.set(id, { id, busy, retrying, since: Date.now(), asks: [] });
	for (const old of [...activities.values()].filter((a) => !a.busy).slice(0, -recent)) {
		activities.delete(old.id);
	}
}

/** Folds an event in, and reports whether it is of a kind that matters. */
function note(event: Event): boolean {
	switch (event.type) {
		case "session.status":
			setStatus(event.properties.sessionID, event.properties.status.type);
			return true;
		case "permission.asked":
		case "question.asked": {
			const { id, sessionID } = event.properties;
			activities.get(sessionID)?.asks.push({ id, question: event.type === "question.asked", since: Date.now() });
			return true;
		}
		case "permission.replied":
		case "question.replied":
		case "question.rejected": {
			const activity = activities.get(event.properties.sessionID);
			if (activity) {
				activity.asks = activity.asks.filter((ask) => ask.id !== event.properties.requestID);
			}
			return true;
		}
		default:
			return false;
	}
}

async function execute(client: Client, command: Command): Promise<string | undefined> {
	if ([...activities.values()].some((a) => a.asks.length > 0)) {
		return "a dialog is open";
	}
	const busy = activities.get(command.conversation)?.busy ?? false;
	const call = { path: { id: command.conversation } };
	let answer: { error?: unknown };
	if (command.op === "send" && command.text && !busy) {
		answer = await client.session.promptAsync({ ...call, body: { ...command.settings, parts: [{ type: "text", text: command.text }] } });
	} else if (command.op === "interrupt" && busy) {
		answer = await client.session.abort(call);
	} else {
		return busy ? "a turn is running" : "no turn is running";
	}
	return answer.error ? "OpenCode refused" : undefined;
}

export default async function agentdeck({ client }: { client: Client }) {
	const home = join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode");
	const bridge = openBridge(home, (command) => execute(speaker ?? client, command));
	const publish = () => bridge.publish({ activities: [...activities.values()] });
	publish();
	return {
		async event({ event }: { event: Event }): Promise<void> {
			try {
				if (note(event)) {
					speaker = client;
					publish();
				}
			} catch {
				// AgentDeck then does with the database.
			}
		},
	};
}
