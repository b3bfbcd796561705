// Package shellinit writes the shell functions that start each known CLI under agentdeck run.
package shellinit

import (
	"os/exec"
	"slices"
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/quote"
	"agentdeck/providers/catalog"
	"agentdeck/providers/installed"
)

// Shell is one that has functions.
type Shell struct {
	Name string
	// Program is its executable's name.
	Program string

	quote func(string) string
	// function defines the function for the command {name}, which calls {runner}. It leaves alone a function that
	// the person has defined, and starts the command itself if the runner is gone. It calls no other function, since
	// some CLIs copy the shell's functions, but not all of them, into the shells that they start.
	function string
	// loader is the line of a start-up file that runs {program} to define the functions. It is silent if that is gone.
	loader string
}

// The keyword "function" keeps an alias of the same name from being expanded in the definition.
const posixFunction = `if ! typeset -f {name} >/dev/null; then
  function {name} {
    if [ -z "${TMUX-}" ] && [ -x {runner} ]; then
      {runner} run {name} "$@"
    else
      command {name} "$@"
    fi
  }
fi
`

const fishFunction = `if not functions -q {name}
  function {name} --description '{name}, under agentdeck run'
    if test -z "$TMUX"; and test -x {runner}
      {runner} run {name} $argv
    else
      command {name} $argv
    end
  end
end
`

// On Windows, $env:TMUX means psmux, inside which the relay is used too.
const powerShellFunction = `if (-not (Test-Path Function:{name})) {
  function global:{name} {
    if ((-not $env:TMUX -or $env:OS -eq 'Windows_NT') -and (Test-Path -LiteralPath {runner})) {
      $program = {runner}
      $first = @('run', '{name}')
    } else {
      $program = @(Get-Command {name} -CommandType Application, ExternalScript -ErrorAction Stop)[0]
      $first = @()
    }
    if ($MyInvocation.ExpectingInput) { $input | & $program @first @args } else { & $program @first @args }
  }
}
`

// Shells lists the shells.
func Shells() []Shell {
	return []Shell{
		{
			Name: "bash", Program: "bash", quote: posixWord, function: posixFunction,
			loader: `if [ -x {program} ]; then eval "$({program} shell-init bash)"; fi`,
		},
		{
			Name: "zsh", Program: "zsh", quote: posixWord, function: posixFunction,
			loader: `if [ -x {program} ]; then eval "$({program} shell-init zsh)"; fi`,
		},
		{
			Name: "fish", Program: "fish", quote: quote.Fish, function: fishFunction,
			loader: `if status is-interactive; and test -x {program}; {program} shell-init fish | source; end`,
		},
		{
			Name: "powershell", Program: "pwsh", quote: quote.PowerShell, function: powerShellFunction,
			loader: `if (Test-Path -LiteralPath {program}) { & {program} shell-init powershell | Out-String | Invoke-Expression }`,
		},
	}
}

func posixWord(text string) string { return quote.POSIX(text) }

// Names lists the shells' names.
func Names() []string {
	var names []string
	for _, shell := range Shells() {
		names = append(names, shell.Name)
	}
	return names
}

// Named returns the shell of that name.
func Named(name string) (Shell, error) {
	i := slices.Index(Names(), name)
	if i < 0 {
		return Shell{}, message.New("unknown_shell", "there are no functions for the shell {shell:q}; use {known}", name, strings.Join(Names(), ", "))
	}
	return Shells()[i], nil
}

// Script returns a function for each of the commands. The runner is the executable that has the command run.
func (s Shell) Script(runner string, commands []string) string {
	var script strings.Builder
	script.WriteString("# Outside tmux, these start each agent under agentdeck run.\n")
	for _, name := range commands {
		script.WriteString(strings.NewReplacer("{name}", name, "{runner}", s.quote(runner)).Replace(s.function))
	}
	return script.String()
}

// Loader returns the line for a start-up file that defines the functions, by running the agentdeck at program.
func (s Shell) Loader(program string) string {
	return strings.ReplaceAll(s.loader, "{program}", s.quote(program))
}

// plainName matches a name that means nothing else in any shell. Names come from rule files too.
var plainName = lazy.Regexp(`^[A-Za-z][A-Za-z0-9_-]*$`)

// Commands lists the names by which people start the catalog's CLIs. A name from the user's own rule files, or of an
// unproven CLI, counts only if that CLI is on PATH, since it may be that of another program or of a shell's keyword.
func Commands(c *catalog.Catalog) []string {
	var builtin []string
	for _, cli := range catalog.Builtin().All() {
		if cli.Tested != "" {
			builtin = append(builtin, cli.Process.Names...)
		}
	}
	var commands []string
	for _, cli := range c.All() {
		for _, name := range cli.Process.Names {
			if plainName().MatchString(name) && (slices.Contains(builtin, name) || isInstalled(cli, name)) {
				commands = append(commands, name)
			}
		}
	}
	slices.Sort(commands)
	return slices.Compact(commands)
}

func isInstalled(cli *catalog.CLI, name string) bool {
	path, err := exec.LookPath(name)
	return err == nil && installed.Is(cli, path)
}
