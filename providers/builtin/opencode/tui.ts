import { homedir } from "node:os";
import { join } from "node:path";
// @ts-expect-error OpenCode gives its plugins this module, whose types are not installed.
import { createEffect, createRoot } from "solid-js";
import { type Command, openBridge } from "../plugin/bridge.ts";
import { Holds } from "../plugin/hold.ts";
import { describePermission, forOneLaunch, installedToo, replyTo } from "./approval.ts";

interface PermissionRequest {
	id: string;
	sessionID: string;
	action: string;
	resources: string[];
	save?: string[];
	metadata?: object;
	message?: string;
	source?: { messageID: string; id: string };
}

interface Message {
	content?: { id?: string; state?: { status: string; input?: object } }[];
}

/** The part of the context of a plugin in OpenCode 2's terminal that is used. Each reader in it is reactive. */
interface Context {
	ui: { router: { current(): { type: string; sessionID?: string } } };
	data: {
		session: {
			root(id: string): string;
			family(id: string): string[];
			status(id: string): string;
			permission: { list(id: string): PermissionRequest[] | undefined };
			message: { get(sessionID: string, id: string): Message | undefined; sync(sessionID: string): Promise<unknown> };
			form: { list(id: string): { id: string }[] | undefined };
		};
	};
	client: {
		permission: { reply(reply: { sessionID: string; requestID: string; decision: string }): Promise<unknown> };
		session: {
			prompt(prompt: { sessionID: string; text: string }): Promise<unknown>;
			interrupt(session: { sessionID: string; resume: boolean }): Promise<{ interrupted: boolean }>;
		};
	};
}

/** What one conversation or subagent is doing. Times are Unix milliseconds. */
interface Activity {
	id: string;
	busy: boolean;
	since: number;
	asks: { id: string; question: boolean; since: number }[];
}

/** How many of the conversations that this terminal has shown are followed, besides those at work. */
const recent = 16;

let conversations: string[] = [];
let activities: Activity[] = [];

function activityOf({ data: { session } }: Context, id: string): Activity {
	const before = activities.find((activity) => activity.id === id);
	const busy = session.status(id) !== "idle";
	const asks = (requests: { id: string }[] | undefined, question: boolean) =>
		(requests ?? []).map(({ id }) => before?.asks.find((ask) => ask.id === id) ?? { id, question, since: Date.now() });
	return {
		id,
		busy,
		since: before?.busy === busy ? before.since : Date.now(),
		asks: [...asks(session.permission.list(id), false), ...asks(session.form.list(id), true)],
	};
}

function currentStatus(ctx: Context): object {
	const { session } = ctx.data;
	const { type, sessionID } = ctx.ui.router.current();
	const shown = type === "session" && sessionID ? session.root(sessionID) : "";
	if (shown) {
		conversations = [...conversations.filter((id) => id !== shown), shown];
	}
	conversations = conversations.filter((id, i, all) => i >= all.length - recent || session.status(id) !== "idle");
	const family = new Set(conversations.flatMap((id) => [id, ...session.family(id)]));
	activities = [...family].map((id) => activityOf(ctx, id));
	return { shown, conversations, activities };
}

/** The requests whose conversations have been fetched for their sake. */
const fetchedFor = new WeakSet<PermissionRequest>();

/** A subagent's first messages can come before the terminal knows of it, and are then missing until they are fetched. */
function fetchMessages({ data: { session } }: Context, request: PermissionRequest): void {
	if (!fetchedFor.has(request)) {
		fetchedFor.add(request);
		session.message.sync(request.sessionID).catch(() => {}); // the CLI's own dialog is open
	}
}

function holdPermissions(ctx: Context, holds: Holds): void {
	const { session } = ctx.data;
	const requests = activities.filter(({ busy }) => busy).flatMap(({ id }) => session.permission.list(id) ?? []);
	holds.keep(requests.map(({ id }) => id));
	for (const request of requests) {
		const { id: requestID, sessionID, action, resources, save: always, metadata, message, source } = request;
		const call = source && session.message.get(sessionID, source.messageID)?.content?.find(({ id }) => id === source.id)?.state;
		if (source && (!call || call.status === "streaming")) {
			fetchMessages(ctx, request);
			continue; // until it can be shown whole
		}
		const permission = {
			action,
			resources,
			metadata: { ...metadata, ...(message && { message }) },
			input: call?.input,
			always,
			lasts: "in this project, from now on",
		};
		holds.add(requestID, describePermission(permission), (decision) =>
			ctx.client.permission.reply({ sessionID, requestID, decision: replyTo(decision) }),
		);
	}
}

async function execute({ client }: Context, { op, conversation: sessionID, text }: Command): Promise<string | undefined> {
	if (op !== "stop" && activities.some((activity) => activity.busy && activity.asks.length > 0)) {
		return "a dialog is open";
	}
	if (op !== "send") {
		// The service decides, since the terminal hears late of a turn that has just begun. As with the person's own
		// key, it then takes up a prompt that was typed ahead, which would otherwise go out with the next one.
		const { interrupted } = await client.session.interrupt({ sessionID, resume: op === "interrupt" });
		return interrupted ? undefined : "no turn is running";
	}
	if (!text || activities.some((activity) => activity.id === sessionID && activity.busy)) {
		return "a turn is running";
	}
	await client.session.prompt({ sessionID, text });
	return undefined;
}

export default {
	id: forOneLaunch ? "agentdeck.channel" : "agentdeck",
	setup(ctx: Context): () => void {
		if (installedToo("agentdeck", "tui.ts")) {
			return () => {};
		}
		const holds = new Holds();
		const home = join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode");
		const bridge = openBridge(home, (command) => execute(ctx, command));
		return createRoot((dispose: () => void) => {
			createEffect(() => {
				try {
					bridge.publish(currentStatus(ctx));
					holdPermissions(ctx, holds);
				} catch {
					// AgentDeck then does with the database.
				}
			});
			return () => {
				dispose();
				holds.keep([]);
			};
		});
	},
};
