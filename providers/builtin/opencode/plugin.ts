import { homedir } from "node:os";
import { join } from "node:path";
import type { Event, PermissionRequest } from "@opencode-ai/sdk/v2";
import { type Command, openBridge } from "../plugin/bridge.ts";
import { Holds } from "../plugin/hold.ts";
import { describePermission, installedToo, replyTo } from "./approval.ts";

/** The part of OpenCode's client that is used. */
interface Client {
	session: Record<"promptAsync" | "abort", (call: { path: { id: string }; body?: object }) => Promise<{ error?: unknown }>>;
	postSessionIdPermissionsPermissionId(call: { path: { id: string; permissionID: string }; body: { response: string } }): Promise<unknown>;
}

/** What one conversation or subagent of this process is doing. Times are Unix milliseconds. */
interface Activity {
	id: string;
	busy: boolean;
	retrying: boolean;
	since: number;
	asks: { id: string; question: boolean; since: number }[];
}

/** The CLI's folder of data, and its name in words. Installing for a CLI that is built on OpenCode replaces both. */
const brand = { name: "opencode", label: "OpenCode" };

/** How many conversations at rest are remembered. */
const recent = 16;

// OpenCode may start the plugin more than once in a process.
const activities = new Map<string, Activity>();
let speaker: Client | undefined;
const holds = new Holds();
/** The tool calls that have not ended, by their ids. */
const calls = new Map<string, { sessionID: string; input: object }>();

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
	for (const [callID, call] of calls) {
		if (!busy && call.sessionID === id) {
			calls.delete(callID);
		}
	}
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

function holdPermission(client: Client, request: PermissionRequest): void {
	const { id, sessionID, permission: action, patterns: resources, metadata, always, tool } = request;
	const input = tool && calls.get(tool.callID)?.input;
	if (tool && !input) {
		return; // it could not be shown whole
	}
	const approval = describePermission({ action, resources, metadata, input, always, lasts: `until ${brand.label} is restarted` });
	holds.add(id, approval, (decision) =>
		client.postSessionIdPermissionsPermissionId({ path: { id: sessionID, permissionID: id }, body: { response: replyTo(decision) } }),
	);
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
	return answer.error ? `${brand.label} refused` : undefined;
}

export default async function agentdeck({ client }: { client: Client }) {
	if (installedToo("agentdeck.ts")) {
		return {};
	}
	const home = join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), brand.name);
	const bridge = openBridge(home, (command) => execute(speaker ?? client, command));
	const publish = () => bridge.publish({ activities: [...activities.values()] });
	publish();
	return {
		async event({ event }: { event: Event }): Promise<void> {
			try {
				if (note(event)) {
					speaker = client;
					publish();
					if (event.type === "permission.asked") {
						holdPermission(client, event.properties);
					}
					holds.keep([...activities.values()].flatMap((a) => a.asks.map((ask) => ask.id)));
				}
			} catch {
				// AgentDeck then does with the database.
			}
		},
		async "tool.execute.before"({ sessionID, callID }: { sessionID: string; callID: string }, { args }: { args: object }): Promise<void> {
			calls.set(callID, { sessionID, input: args });
		},
		async "tool.execute.after"({ callID }: { callID: string }): Promise<void> {
			calls.delete(callID);
		},
	};
}
