import { type Component, matchesKey, type TUI, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";

/** Switches to the view of a task, and back. */
export const viewKey = "alt+t";
/** How many of a log's latest lines the view keeps. */
const keptLines = 5000;

/** Calls onLine with each line of a task's log, and onEnd after the last, until the signal. */
export type FollowLog = (name: string, signal: AbortSignal, onLine: (line: string) => void, onEnd: () => void) => void;

/** Covers pi with the log of one task at a time. It follows the end, unless the person has scrolled up. */
export class TaskViewer implements Component {
	private readonly tui: TUI;
	private readonly names: string[];
	private readonly followLog: FollowLog;
	private readonly onClose: () => void;
	private following = new AbortController();
	private current = 0;
	private ended = false;
	private lines: string[] = [];
	/** The lines as they wrap at width. */
	private rows: string[] = [];
	private width = 0;
	/** The first row in view. It is undefined while the view follows the end. */
	private top: number | undefined;

	/** Opens on the last of the names. */
	constructor(tui: TUI, names: string[], followLog: FollowLog, onClose: () => void) {
		[this.tui, this.names, this.followLog, this.onClose] = [tui, names, followLog, onClose];
		this.select(names.length - 1);
	}

	stop(): void {
		this.following.abort();
	}

	invalidate(): void {
		this.width = 0;
	}

	render(width: number): string[] {
		if (width !== this.width) {
			this.width = width;
			this.rows = this.lines.flatMap((line) => wrapTextWithAnsi(line, width));
		}
		const top = Math.min(this.top ?? Infinity, this.lastTop());
		const body = Array.from({ length: this.height() }, (_, i) => this.rows[top + i] ?? "");
		const place = this.names.length > 1 ? ` (${this.current + 1} of ${this.names.length})` : "";
		const state = this.ended ? "ended" : "running";
		const scrolled = this.top === undefined ? "" : " · scrolled up";
		const others = this.names.length > 1 ? " · tab next task" : "";
		const bar = (text: string) => `\x1b[7m${truncateToWidth(` ${text}`, width, "…", true)}\x1b[27m`;
		return [bar(`Task ${this.names[this.current]}${place} · ${state}${scrolled}`), ...body, bar(`${viewKey} back · ↑↓ scroll${others}`)];
	}

	handleInput(data: string): void {
		const actions = [
			[viewKey, this.onClose],
			["escape", this.onClose],
			["ctrl+c", this.onClose],
			["tab", () => this.select((this.current + 1) % this.names.length)],
			["up", () => this.scroll(-1)],
			["down", () => this.scroll(1)],
			["pageUp", () => this.scroll(-this.height())],
			["pageDown", () => this.scroll(this.height())],
			["home", () => this.scroll(-Infinity)],
			["end", () => this.scroll(Infinity)],
		] as const;
		actions.find(([key]) => matchesKey(data, key))?.[1]();
		this.tui.requestRender();
	}

	/** How many rows fit between the two bars. */
	private height(): number {
		return Math.max(1, this.tui.terminal.rows - 2);
	}

	private lastTop(): number {
		return Math.max(0, this.rows.length - this.height());
	}

	private scroll(by: number): void {
		const top = Math.max(0, (this.top ?? this.lastTop()) + by);
		this.top = top < this.lastTop() ? top : undefined;
	}

	private select(index: number): void {
		this.stop();
		this.following = new AbortController();
		[this.current, this.ended, this.lines, this.rows, this.top] = [index, false, [], [], undefined];
		const onEnd = () => {
			this.ended = true;
			this.tui.requestRender();
		};
		this.followLog(this.names[index] ?? "", this.following.signal, (line) => this.append(line), onEnd);
	}

	private append(text: string): void {
		const line = text.replaceAll("\t", "    ");
		this.lines.push(line);
		if (this.width > 0) {
			this.rows.push(...wrapTextWithAnsi(line, this.width));
		}
		if (this.lines.length > 2 * keptLines && this.top === undefined) {
			this.lines = this.lines.slice(-keptLines);
			this.invalidate();
		}
		this.tui.requestRender();
	}
}
