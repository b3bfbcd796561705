// Under Wayland, only GNOME Shell can raise a window or listen for a key. This offers both to AgentDeck, on the session bus.
import Gio from "gi://Gio";
import GLib from "gi://GLib";
import Meta from "gi://Meta";
import Shell from "gi://Shell";
import * as Main from "resource:///org/gnome/shell/ui/main.js";

const SERVICE = "app.agentdeck.GnomeShell";
const PATH = "/app/agentdeck/GnomeShell";
const INTERFACE = `<node><interface name="${SERVICE}">
  <method name="List"><arg type="s" direction="out" name="windows"/></method>
  <method name="Activate"><arg type="u" direction="in" name="id"/></method>
  <method name="Grab"><arg type="s" direction="in" name="accelerator"/><arg type="b" direction="out" name="granted"/></method>
  <signal name="Pressed"/>
</interface></node>`;

const allWindows = () => global.display.get_tab_list(Meta.TabList.NORMAL, null);

export default class AgentDeck {
	// The one key that is held: its action, and the watch on the program that asked for it.
	#key = null;

	enable() {
		this.object = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);
		this.object.export(Gio.DBus.session, PATH);
		this.owner = Gio.bus_own_name_on_connection(Gio.DBus.session, SERVICE, Gio.BusNameOwnerFlags.NONE, null, null);
		this.handler = global.display.connect("accelerator-activated", (_display, action) => {
			if (action === this.#key?.action) {
				this.object.emit_signal("Pressed", null);
			}
		});
	}

	disable() {
		this.#release();
		global.display.disconnect(this.handler);
		Gio.bus_unown_name(this.owner);
		this.object.unexport();
		this.object = null;
	}

	List() {
		const describe = (window) => ({
			id: window.get_stable_sequence(),
			pid: window.get_pid(),
			title: window.get_title(),
			focus: window.has_focus(),
		});
		return JSON.stringify(allWindows().map(describe));
	}

	Activate(id) {
		const window = allWindows().find((candidate) => candidate.get_stable_sequence() === id);
		if (window) {
			Main.activateWindow(window, global.display.get_current_time_roundtrip());
		}
	}

	// The key is held until its caller leaves the bus.
	GrabAsync([accelerator], invocation) {
		this.#release();
		const action = global.display.grab_accelerator(accelerator, Meta.KeyBindingFlags.IGNORE_AUTOREPEAT);
		const granted = action !== Meta.KeyBindingAction.NONE;
		if (granted) {
			Main.wm.allowKeybinding(Meta.external_binding_name_for_action(action), Shell.ActionMode.NORMAL | Shell.ActionMode.OVERVIEW);
			const watch = Gio.DBus.session.watch_name(invocation.get_sender(), Gio.BusNameWatcherFlags.NONE, null, () => this.#release());
			this.#key = { action, watch };
		}
		invocation.return_value(new GLib.Variant("(b)", [granted]));
	}

	#release() {
		if (!this.#key) {
			return;
		}
		Gio.DBus.session.unwatch_name(this.#key.watch);
		Main.wm.allowKeybinding(Meta.external_binding_name_for_action(this.#key.action), Shell.ActionMode.NONE);
		global.display.ungrab_accelerator(this.#key.action);
		this.#key = null;
	}
}
