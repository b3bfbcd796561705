package workspace

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"agentdeck/core/bom"
	"agentdeck/core/quote"
	"agentdeck/providers/marker"
)

// LoginEnv returns our own variables, which on Windows are the user's however AgentDeck was started.
func LoginEnv(context.Context, string) (env map[string]string, answered bool) {
	return Variables(os.Environ()), true
}

// writeScript returns the command that runs the script, after the user's PowerShell profile.
func (t launchScript) writeScript() ([]string, error) {
	var b strings.Builder
	b.WriteString(bom.Mark)                                                        // or PowerShell 5 would not read UTF-8
	b.WriteString("Remove-Item -LiteralPath $PSCommandPath -ErrorAction Ignore\n") // it has a profile's variables, and has been read whole
	fmt.Fprintf(&b, "function leave($why) { Set-Content -LiteralPath %s $why -ErrorAction Ignore; Set-Content -LiteralPath (%s + $PID) '' -ErrorAction Ignore; linger; exit }\n",
		quote.PowerShell(t.path(exitFile)), quote.PowerShell(t.exitedPath()))
	// The window stays until its last lines have been read.
	fmt.Fprintf(&b, "function linger { for ($n = %d; $n -gt 0 -and (Test-Path -LiteralPath %s); $n--) { Start-Sleep -Milliseconds 100 } }\n",
		lingerFor/(100*time.Millisecond), quote.PowerShell(t.path(exitFile)))
	fmt.Fprintf(&b, "Set-Content -LiteralPath %s $PID\n", quote.PowerShell(t.path(pidFile)))
	fmt.Fprintf(&b, "Set-Location -LiteralPath %s; if (!$?) { leave %s }\n", quote.PowerShell(t.dir), noFolder)
	for name, value := range t.env {
		fmt.Fprintf(&b, "[Environment]::SetEnvironmentVariable(%s, %s)\n", quote.PowerShell(name), quote.PowerShell(value))
	}
	fmt.Fprintf(&b, "if (!(Get-Command %s -ErrorAction Ignore)) { leave %s }\n&", quote.PowerShell(t.argv[0]), noProgram)
	for _, word := range t.argv {
		b.WriteString(" " + quote.PowerShell(word))
	}
	b.WriteString("\nleave $LASTEXITCODE\n")
	script := t.path("script.ps1")
	argv := []string{"powershell.exe", "-NoLogo", "-ExecutionPolicy", "Bypass", "-File", script, marker.ScriptArgument(t.mode)}
	return argv, os.WriteFile(script, []byte(b.String()), 0o600)
}

// offerScript and abandonScript have nothing to do, since the script is a plain file.
func (launchScript) offerScript() {}

func abandonScript(string) {}

func withEnv(_ []string, argv []string) []string { return argv }
