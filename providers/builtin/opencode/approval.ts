import { existsSync } from "node:fs";
import * as os from "node:os";
import * as paths from "node:path";
import type { Approval, Decision } from "../plugin/hold.ts";

/** Set in the copy that AgentDeck brings to a launch. */
export const forOneLaunch: boolean = false;

/** What both versions say of a request for permission. */
export interface Permission {
	action: string;
	resources: string[];
	metadata?: object;
	/** The arguments of the tool that asks. Of an MCP tool, nothing else has them. */
	input?: object;
	/** The patterns that "always" allows, and for how long. */
	always?: string[];
	lasts: string;
}

export function describePermission({ action, resources, metadata, input, always = [], lasts }: Permission): Approval {
	const repeatsInput = ([name, value]: [string, unknown]) => (input as Record<string, unknown> | undefined)?.[name] === value;
	const more = Object.entries(metadata ?? {}).filter((entry) => !repeatsInput(entry));
	const rules = always.map((pattern) =>
		pattern === "*" ? `Allow every ${action}, ${lasts}.` : `Allow ${action} for “${pattern}”, ${lasts}.`,
	);
	return {
		heading: `Permission: ${action}`,
		details: {
			for: resources.length === 1 ? resources[0] : resources,
			input,
			...(more.length > 0 && { details: Object.fromEntries(more) }),
		},
		rule: rules.join("\n"),
	};
}

export function replyTo(decision: Decision): "once" | "always" | "reject" {
	return decision === "deny" ? "reject" : decision;
}

/** Reports whether this is a launch's copy, and the person has installed the plugin too. */
export function installedToo(...file: string[]): boolean {
	const config = process.env.XDG_CONFIG_HOME || paths.join(os.homedir(), ".config");
	return forOneLaunch && existsSync(paths.join(config, "opencode", "plugins", ...file));
}
