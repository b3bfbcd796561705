package providertest

import (
	"os"
	"path/filepath"
	"strings"
)

// Setting is something that people change in their CLI.
type Setting string

// The settings. ReboundKeys has Enter break the line, and takes the interrupt from Escape where the CLI lets it.
const (
	VimMode     Setting = "vim-mode"
	ReboundKeys Setting = "rebound-keys"
	StatusLine  Setting = "status-line"
)

// fileEdit puts text after the first match of an anchor, in a file below the home folder. With no anchor, it adds to the end.
type fileEdit struct{ file, anchor, text string }

// statusCommand prints what could pass for a border and an input box.
const statusCommand = `{"type":"command","command":"printf 'main │ 3%%\\n> shop\\n────'"}`

var settingEdits = map[string]map[Setting]fileEdit{
	"claude": {
		VimMode:    {file: ".claude.json", anchor: "{", text: `"editorMode":"vim",`},
		StatusLine: {file: ".claude/settings.json", text: `{"statusLine":` + statusCommand + `}`},
		ReboundKeys: {file: ".claude/keybindings.json", text: `{"bindings":[{"context":"Chat","bindings":
			{"enter":"chat:newline","meta+enter":"chat:submit","escape":null,"ctrl+q":"chat:cancel"}}]}`},
	},
	"codex": {
		VimMode:    {file: ".codex/config.toml", text: "\n[tui]\nvim_mode_default = true\n"},
		StatusLine: {file: ".codex/config.toml", text: "\n[tui]\nstatus_line = ['model-with-reasoning', 'context-remaining']\n"},
		ReboundKeys: {file: ".codex/config.toml", text: "\n[tui.keymap]\ncomposer.submit = 'alt-enter'\n" +
			"editor.insert_newline = 'enter'\nchat.interrupt_turn = 'ctrl-q'\n"},
	},
	"copilot": {
		VimMode:    {file: ".copilot/settings.json", text: `{"editorMode":"vim"}`},
		StatusLine: {file: ".copilot/settings.json", text: `{"statusLine":` + statusCommand + `}`},
	},
	"gemini": {
		VimMode:    {file: ".gemini/settings.json", anchor: `"general":{`, text: `"vimMode":true,`},
		StatusLine: {file: ".gemini/settings.json", anchor: "{", text: `"ui":{"hideFooter":true},`},
		ReboundKeys: {file: ".gemini/keybindings.json", text: `[{"command":"input.newline","key":"enter"},
			{"command":"input.submit","key":"ctrl+q"}]`},
	},
	"kimi": {
		StatusLine: {file: ".kimi-code/tui.toml", text: `status_line.command = "echo 'main │ 3% > shop ────'"`},
	},
	"opencode": {
		ReboundKeys: {file: ".config/opencode/tui.json", text: `{"keybinds":
			{"input_submit":"ctrl+s","input_newline":"return","session_interrupt":"ctrl+q"}}`},
	},
	"qwen": {
		VimMode: {file: ".qwen/settings.json", anchor: `"general":{`, text: `"vimMode":true,`},
	},
	"pi": {
		ReboundKeys: {file: ".pi/agent/keybindings.json", text: `{"tui.input.submit":"ctrl+s","tui.input.newLine":"enter","app.interrupt":"ctrl+q"}`},
	},
}

// Change makes a setting in a real CLI that has yet to start, and reports whether the CLI has it.
func (r *Rig) Change(cli *CLI, setting Setting) bool {
	r.T.Helper()
	edit, has := settingEdits[cli.Provider][setting]
	if !has {
		return false
	}
	cli.Configure(r, Options{Dir: r.Dir})
	if edit.anchor == "" {
		r.Append(edit.file, []byte(edit.text))
		return true
	}
	old, err := os.ReadFile(filepath.Join(r.Home, edit.file))
	r.Must(err)
	if !strings.Contains(string(old), edit.anchor) {
		r.T.Fatalf("%s no longer has %q", edit.file, edit.anchor)
	}
	r.Write(edit.file, []byte(strings.Replace(string(old), edit.anchor, edit.anchor+edit.text, 1)))
	return true
}
