//go:build unix && e2e

package app

import "testing"

func TestShellFunctionsInOtherShells(t *testing.T) {
	for _, shell := range []testShell{
		{name: "zsh", argv: []string{"zsh", "-d", "-i", "-c"}, rc: ".zshrc", own: posixOwn, status: "$?"},
		{
			name: "fish", argv: []string{"fish", "-i", "-c"}, rc: ".config/fish/config.fish", status: "$status",
			own: "function codex; echo mine; end\nfunction g; gemini --aliased $argv; end",
		},
		{
			name: "powershell", argv: []string{"pwsh", "-NoLogo", "-Command"}, rc: ".config/powershell/Microsoft.PowerShell_profile.ps1", status: "$LASTEXITCODE",
			own: "function codex { 'mine' }\nfunction g { gemini --aliased @args }",
		},
	} {
		t.Run(shell.name, shell.test)
	}
}
