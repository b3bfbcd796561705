//go:build !darwin || cgo

package frame

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/ui/window/kit"
)

// bar is the line above a screen: the tabs, or a page's Back button and heading, and then the screen's own controls.
type bar struct {
	widget.BaseWidget
	frame   *Frame
	leading *fyne.Container
	title   *kit.Text
	tools   *fyne.Container
}

func newBar(f *Frame) *bar {
	b := &bar{frame: f, leading: container.NewHBox(), title: kit.NewText("", kit.Heading), tools: container.NewStack()}
	b.ExtendBaseWidget(b)
	return b
}

// mount follows a change of screen.
func (b *bar) mount() {
	f := b.frame
	b.leading.Objects = b.tabs()
	if f.page != nil {
		back := f.env.Button(f.env.Tr("Back"), f.env.Tr("Keyboard: {key}", "Esc"), f.Back)
		back.Icon = theme.NavigateBackIcon()
		b.leading.Objects = []fyne.CanvasObject{back}
	}
	if _, ok := f.screen.(kit.WithOwnExit); ok {
		b.leading.Objects = nil
	}
	b.tools.Objects = nil
	if screen, ok := f.screen.(kit.WithToolbar); ok {
		b.tools.Objects = []fyne.CanvasObject{screen.Toolbar()}
	}
	b.update()
	b.Refresh()
}

func (b *bar) tabs() (tabs []fyne.CanvasObject) {
	f := b.frame
	for i, name := range []string{f.env.Tr("Sessions"), f.env.Tr("Today"), f.env.Tr("Settings")} {
		tab := kit.Tab(i)
		if f.tabScreen(tab) == nil {
			continue
		}
		shortcut := kit.ShortcutName(fyne.KeyName(strconv.Itoa(i + 1)))
		button := f.env.Button(name, f.env.Tr("Keyboard: {key}", shortcut), func() { f.ShowTab(tab) })
		button.Kind = kit.Quiet
		button.Selected = tab == f.tab
		tabs = append(tabs, button)
	}
	return tabs
}

func (b *bar) update() {
	title := ""
	if screen, ok := b.frame.screen.(kit.Titled); ok && b.frame.page != nil {
		title = screen.Title()
	}
	b.title.SetText(title)
}

func (b *bar) CreateRenderer() fyne.WidgetRenderer {
	r := &kit.Renderer{Parts: []fyne.CanvasObject{b.leading, b.title, b.tools}}
	r.Place = func(size fyne.Size) {
		const top = (barHeight - kit.ButtonHeight) / 2
		leading := b.leading.MinSize().Width
		tools := b.tools.MinSize()
		kit.Put(b.leading, 0, top, leading, kit.ButtonHeight)
		if leading > 0 {
			leading += kit.Margin
		}
		kit.Put(b.title, leading, top, max(0, size.Width-leading-tools.Width-kit.Margin), kit.ButtonHeight)
		kit.Put(b.tools, size.Width-tools.Width, (barHeight-tools.Height)/2, tools.Width, tools.Height)
	}
	// Fyne lays a widget out again when its minimum changes, as this does with the screen's controls.
	r.Least = b.tools.MinSize
	return r
}
