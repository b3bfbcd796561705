import { homedir } from "node:os";
import { join } from "node:path";
import { openBridge } from "../plugin/bridge.ts";
import { type Decision, hold, holdProgram } from "../plugin/hold.ts";

/** The parts of oh-my-pi's events and context that are used. */
interface ApprovalEvent {
	approvalId: string;
	toolName: string;
	reason?: string;
	input?: unknown;
	/** Its `session` is the label of the choice that lasts, if the dialog has one. */
	prompt?: { session?: string };
	answerable?: boolean;
}

interface Context {
	cwd: string;
	resolveToolApproval(approvalId: string, answer: "once" | "session" | "deny"): unknown;
}

interface Host {
	on(name: "tool_approval_requested" | "tool_approval_resolved", handler: (event: ApprovalEvent, ctx: Context) => void): void;
}

export default function agentdeck(omp: Host): void {
	const home = process.env.PI_CODING_AGENT_DIR || join(homedir(), ".omp", "agent");
	openBridge(home, async () => "it takes no commands").publish({}); // which shows that this was loaded
	const withdrawals = new Map<string, () => void>();

	omp.on("tool_approval_requested", ({ approvalId, toolName, reason, input, prompt, answerable }, ctx) => {
		if (!holdProgram || !answerable || input === undefined) {
			return;
		}
		const approval = { heading: `${toolName} in ${ctx.cwd}`, details: { input, reason }, rule: prompt?.session };
		const answer = (decision: Decision) => ctx.resolveToolApproval(approvalId, decision === "always" ? "session" : decision);
		withdrawals.set(approvalId, hold(approval, answer));
	});
	omp.on("tool_approval_resolved", ({ approvalId }) => {
		withdrawals.get(approvalId)?.();
		withdrawals.delete(approvalId);
	});
}
