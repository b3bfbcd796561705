//go:build !darwin || cgo

package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
)

const labelWidth = 96

// newPage starts an agent.
type newPage struct {
	*form
	content fyne.CanvasObject
	starter string
	// offeredDir is what the page itself put in the folder's field.
	offeredDir string
	// early is set if Start was asked for before the choices came.
	early bool

	starterChoice  *kit.Choice
	dir, prompt    *kit.Entry
	recent, browse *kit.Button
}

// New builds the page that starts an agent.
func New(env *kit.Env) kit.Screen {
	p := &newPage{dir: env.Entry(), prompt: env.MultiLineEntry()}
	p.form = newForm(env, p.offer)
	p.starterChoice = env.Dropdown(p.starters, p.chooseStarter)
	p.dir.SetPlaceHolder(env.Tr("The folder to work in"))
	p.dir.OnSubmitted = func(string) { p.submit() }
	p.prompt.SetPlaceHolder(env.Tr("Optional. It is sent as soon as the agent is ready."))
	p.prompt.SetMinRowsVisible(2)
	p.prompt.OnSubmitted = func(string) { p.submit() }
	p.recent = env.Button(env.Tr("Recent"), env.Tr("Folders where agents ran lately"), p.openRecent)
	p.recent.OpensMenu()
	p.browse = env.Button(env.Tr("Browse…"), "", func() { env.PickFolder(p.folder(), p.dir.SetText) })
	start := env.Button(env.Tr("Start"), env.Tr("Starts the agent, and brings its terminal to the front ({shortcut})", kit.ShortcutName("Enter")), p.submit)
	start.Kind = kit.Primary

	who := kit.Across(p.starterChoice.Object)
	if len(env.Status.Hosts) > 0 {
		who = kit.Across(p.starterChoice.Object, kit.NewText(env.Tr("on"), kit.Muted), p.hostChoice.Object)
	}
	fields := kit.Column(8,
		kit.Field(labelWidth, env.Tr("Agent"), who),
		kit.Field(labelWidth, env.Tr("Folder"), kit.Fill(0, p.dir, p.recent, p.browse)),
		kit.Field(labelWidth, env.Tr("Mode"), kit.Across(p.modeChoice.Object)))
	body := container.NewBorder(kit.Inset(fields, 0, 4), nil, nil, nil, kit.Field(labelWidth, env.Tr("First prompt"), p.prompt))
	card := container.NewStack(kit.NewBox(kit.ColorCard, theme.ColorNameSeparator, 8), env.Scroll(kit.Inset(body, kit.Margin, 6)))
	foot := kit.Inset(kit.Fill(0, p.status, kit.Wide(96, start)), 0, 2)
	p.content = kit.Inset(container.NewBorder(nil, container.NewVBox(foot), nil, nil, card), kit.Margin, 0)
	p.load("")
	return p
}

func (p *newPage) Content() fyne.CanvasObject { return p.content }

func (*newPage) Update() {}

func (p *newPage) Title() string { return p.env.Tr("Start an agent") }

func (p *newPage) FirstFocus() fyne.Focusable { return p.prompt }

// starters names a profile by its own name and its CLI's. A CLI comes before its profiles.
func (p *newPage) starters() (options []kit.Option) {
	for _, s := range p.choices.Starters {
		label := s.Label
		if s.Profile {
			label = s.Name + " (" + s.Label + ")"
		}
		options = append(options, kit.Option{Value: s.Name, Label: label})
	}
	return options
}

func (p *newPage) chooseStarter(name string) {
	p.starter = name
	if name == "" {
		name = "—"
	}
	p.starterChoice.Show(name)
}

// offer fills in what the machine has to offer. It leaves a folder that the person has typed.
func (p *newPage) offer() {
	p.chooseStarter(p.likeliestStarter())
	if p.dir.Text == p.offeredDir {
		p.offeredDir = ""
		if len(p.choices.Dirs) > 0 {
			p.offeredDir = p.choices.Dirs[0]
		}
		p.dir.SetText(p.offeredDir)
	}
	p.recent.SetEnabled(len(p.choices.Dirs) > 0)
	kit.SetVisible(p.browse, p.host == "") // a host's folders are not ours to list
	if p.early && !p.loading {
		p.early = false
		p.submit()
	}
}

// likeliestStarter is the CLI of the newest session, or else the first.
func (p *newPage) likeliestStarter() string {
	for _, s := range slices.Backward(p.env.Status.Sessions) {
		if slices.ContainsFunc(p.choices.Starters, func(offered session.Starter) bool { return offered.Name == s.Provider }) {
			return s.Provider
		}
	}
	if len(p.choices.Starters) == 0 {
		return ""
	}
	return p.choices.Starters[0].Name
}

func (p *newPage) openRecent() {
	const widest = 480
	var items []*fyne.MenuItem
	for _, dir := range p.choices.Dirs {
		items = append(items, fyne.NewMenuItem(kit.PathEnd(dir, kit.Body, widest), func() { p.dir.SetText(dir) }))
	}
	p.env.Menu(p.recent, items...)
}

// folder expands a ~, unless that is a host's to do.
func (p *newPage) folder() string {
	dir := p.dir.Text
	if !slices.Contains(p.choices.Dirs, dir) {
		dir = strings.TrimSpace(dir)
	}
	inHome := dir == "~" || strings.HasPrefix(filepath.ToSlash(dir), "~/")
	home, err := os.UserHomeDir()
	if !inHome || p.host != "" || err != nil {
		return dir
	}
	return filepath.Join(home, dir[1:])
}

func (p *newPage) submit() {
	p.early = p.loading
	if p.starter == "" { // the status says why
		return
	}
	if p.folder() == "" {
		p.say(p.env.Tr("Choose a folder first."))
		return
	}
	p.start(session.Intent{Op: session.OpNew, Prompt: strings.TrimSpace(p.prompt.Text), Launch: session.Launch{Starter: p.starter, Dir: p.folder()}})
}
