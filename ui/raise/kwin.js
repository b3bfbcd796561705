// Runs once inside KWin. It activates the window with the id `wanted`, if there is one, and tells `caller` of all windows.
// Plasma 5 calls a window a client.
function run(caller, wanted) {
	const isPlasma6 = typeof workspace.windowList === "function";
	const active = isPlasma6 ? "activeWindow" : "activeClient";
	const windows = (isPlasma6 ? workspace.windowList() : workspace.clientList()).filter((window) => window.normalWindow);

	// KWin's own ids are UUIDs. Their first 12 digits are random, and fit a number.
	const idOf = (window) => parseInt(String(window.internalId).replace(/[{-]/g, "").slice(0, 12), 16);

	const target = windows.find((window) => idOf(window) === wanted);
	if (target) {
		workspace[active] = target;
	}
	const listed = windows.map((window) => ({
		id: idOf(window),
		pid: window.pid,
		title: window.caption,
		focus: window === workspace[active],
	}));
	callDBus(caller, "/", "agentdeck.KWin", "Take", JSON.stringify(listed));
}

// AgentDeck declares these two before this text.
run(agentDeckCaller, agentDeckWanted);
