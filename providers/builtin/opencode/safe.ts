// AgentDeck's SAFE mode on OpenCode 2. The rules in its environment make it ask, with or without this plugin.
// They reach only this server, though, and the shared service takes up every unfinished turn when it starts.
// So for the length of a turn the session carries them too, together with the user's own rules for named commands and files.

interface Rule {
	action: string;
	resource: string;
	effect: "allow" | "ask" | "deny";
}

/** The part of OpenCode's plugin context that is used. */
interface Context {
	agent: { get(query: { agentID: string }): Promise<{ data: { permissions: Rule[] } }> };
	event: { subscribe(): AsyncIterable<{ type: string; data: { sessionID: string; reason?: string } }> };
	session: {
		hook(name: "context", callback: (request: { sessionID: string; agent: string }) => Promise<void>): Promise<unknown>;
		get(query: { sessionID: string }): Promise<{ permissions?: Rule[] }>;
		update(change: { sessionID: string; permissions: Rule[] }): Promise<unknown>;
	};
}

/** A rule about no tool, which stands before AgentDeck's rules and after them. */
const bracket: Rule = { action: "agentdeck", resource: "safe", effect: "deny" };

function split(rules: Rule[]): { before: Rule[]; ours: Rule[]; after: Rule[] } {
	const first = rules.findIndex((rule) => rule.action === bracket.action);
	const last = rules.findLastIndex((rule) => rule.action === bracket.action);
	if (first < 0) {
		return { before: rules, ours: [], after: [] };
	}
	return { before: rules.slice(0, first), ours: rules.slice(first + 1, last), after: rules.slice(last + 1) };
}

/** Repeats an agent's rules for each action that must ask. One that allows everything asks instead. The last match wins. */
function tighten(agentRules: Rule[]): Rule[] {
	const { before, ours, after } = split(agentRules);
	return ours.flatMap((guard) => {
		if (guard.effect !== "ask") {
			return [guard];
		}
		const theirs = [...before, ...after].filter(({ action }) => action === guard.action || action === "*");
		const repeated = theirs.map(({ resource, effect }): Rule => {
			const blanket = resource === "*" && effect === "allow";
			return { action: guard.action, resource, effect: blanket ? "ask" : effect };
		});
		return [guard, ...repeated];
	});
}

async function setRules(ctx: Context, sessionID: string, rules: Rule[]): Promise<void> {
	const old = (await ctx.session.get({ sessionID })).permissions ?? [];
	const { before, after } = split(old);
	const permissions = [...before, ...after, ...(rules.length > 0 ? [bracket, ...rules, bracket] : [])];
	if (JSON.stringify(permissions) !== JSON.stringify(old)) {
		await ctx.session.update({ sessionID, permissions });
	}
}

function endsTurn(type: string, reason?: string): boolean {
	const interrupted = type === "session.execution.interrupted" && reason === "user";
	return interrupted || type === "session.execution.succeeded" || type === "session.execution.failed";
}

export default {
	id: "agentdeck.safe",
	async setup(ctx: Context): Promise<void> {
		// One change at a time, so that the end of a turn cannot undo the start of the next.
		let pending = Promise.resolve();
		const change = (sessionID: string, rules: Rule[]): Promise<void> => {
			const done = pending.then(() => setRules(ctx, sessionID, rules));
			pending = done.catch(() => {});
			return done;
		};
		await ctx.session.hook("context", async ({ sessionID, agent }) => {
			const { data } = await ctx.agent.get({ agentID: agent });
			await change(sessionID, tighten(data.permissions));
		});
		const follow = async (): Promise<void> => {
			for await (const { type, data } of ctx.event.subscribe()) {
				if (endsTurn(type, data.reason)) {
					change(data.sessionID, []).catch(() => {}); // the session then goes on asking
				}
			}
		};
		follow().catch(() => {});
	},
};
