//go:build !darwin || cgo

// Package settings is the window's tab for preferences, the config, the optional pieces, the board and doctor's findings.
// Each of its panes has a file.
package settings

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/ui/window/kit"
)

const sidebarWidth = 128

// section is one of the panes, in the order of the sidebar.
type section int

const (
	general section = iota
	notifications
	agents
	permissions
	machines
	board
	health
)

type screen struct {
	env     *kit.Env
	content fyne.CanvasObject
	links   []*kit.Button
	stage   *fyne.Container

	pane    *pane
	endPane func()
	// config is nil until it has been read. problems are the status's when that was asked for.
	config   *local.Config
	problems []message.Message
}

// New builds the tab.
func New(env *kit.Env) kit.Screen {
	s := &screen{env: env, stage: container.NewStack(), endPane: func() {}}
	sidebar := kit.Column(3)
	names := []string{
		env.Tr("General"), env.Tr("Notifications"), env.Tr("Integrations"), env.Tr("Permissions"),
		env.Tr("Other machines"), env.Tr("USB board"), env.Tr("Health"),
	}
	for i, name := range names {
		link := env.Button(name, "", func() { s.open(section(i)) })
		link.Kind = kit.Quiet
		link.Leading = true
		s.links = append(s.links, link)
		sidebar.Add(link)
	}
	// The sidebar comes first, for the Tab key.
	left := kit.Inset(kit.Wide(sidebarWidth, sidebar), 0, 3)
	s.content = container.New(layout.NewCustomPaddedLayout(0, 0, kit.Margin, 0), container.New(layout.NewBorderLayout(nil, nil, left, nil), left, s.stage))
	s.open(general)
	return s
}

func (s *screen) Content() fyne.CanvasObject { return s.content }

func (s *screen) OtherKey(key *fyne.KeyEvent) { s.env.StepFocus(key) }

func (s *screen) Update() {
	if !slices.EqualFunc(s.problems, s.env.Status.Problems, message.Message.Equal) { // as when the file was edited by hand
		s.readConfig()
	}
	s.pane.update()
}

func (s *screen) open(which section) {
	s.endPane()
	s.pane = &pane{screen: s}
	s.pane.Env, s.endPane = s.env.Child()
	build := [...]func(*pane) []fyne.CanvasObject{
		(*pane).general, (*pane).notifications, (*pane).agents, (*pane).permissions, (*pane).machines, (*pane).board, (*pane).health,
	}[which]
	problem := kit.NewWrapped("", kit.Body.In(theme.ColorNameError))
	s.pane.withConfig(func(c *local.Config) { problem.SetText(s.env.Error(c.Problem)) })
	parts := []fyne.CanvasObject{problem}
	if which != health { // where they are a finding
		parts = append(parts, s.pane.approvals())
	}
	parts = append(parts, build(s.pane)...)
	s.pane.scroll = s.pane.Scroll(kit.Inset(kit.Column(8, parts...), kit.Margin, 3))
	s.pane.update()
	s.stage.Objects = []fyne.CanvasObject{s.pane.scroll}
	s.stage.Refresh()
	for i, link := range s.links {
		link.SetSelected(section(i) == which)
	}
	s.readConfig()
}

func (s *screen) readConfig() {
	s.problems = s.env.Status.Problems
	kit.Call(s.env, local.ReadConfig, protocol.None{}, func(c local.Config, err error) {
		if err != nil {
			c.Problem = message.Of(err)
		}
		s.setConfig(c)
	})
}

func (s *screen) setConfig(c local.Config) {
	s.config = &c
	if !s.env.Left() {
		s.pane.update()
	}
}
