//go:build !darwin || cgo

package kit

import (
	"cmp"
	"path/filepath"
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
)

// mostPicked is how many entries a picker lists before the filter must narrow them.
const mostPicked = 80

// picker is a dialog that walks this machine's folders. Fyne's own cannot be worked by keyboard, and speaks the system's language alone.
type picker struct {
	env    *Env
	suffix string
	picked func(path string)
	close  func()

	folder local.Folder
	path   *Text
	filter *Entry
	list   *fyne.Container
	scroll *container.Scroll
}

// PickFolder has the person choose a folder, starting at or near from.
func (e *Env) PickFolder(from string, picked func(path string)) {
	e.pick(e.Tr("Choose a folder"), from, "", picked)
}

// PickFile has the person choose a file whose name ends in suffix.
func (e *Env) PickFile(title, suffix string, picked func(path string)) {
	e.pick(title, "", suffix, picked)
}

func (e *Env) pick(title, from, suffix string, picked func(string)) {
	p := &picker{env: e, suffix: suffix, picked: picked, path: Clipped("", Strong), filter: e.Entry(), list: Column(0)}
	p.filter.SetPlaceHolder(e.Tr("Type to filter; Enter opens the first"))
	p.filter.OnChanged = func(string) { p.fill() }
	p.filter.OnSubmitted = func(string) { p.openFirst() }
	p.scroll = e.Scroll(Inset(p.list, 3, 3))
	p.scroll.SetMinSize(fyne.NewSize(0, 200))
	up := e.Button(e.Tr("Up"), e.Tr("Goes to the folder that holds this one"), func() { p.open(filepath.Dir(p.folder.Path)) })
	up.Icon = theme.MoveUpIcon()
	dialog := Confirmation{
		Title: title,
		Body:  Column(6, Fill(1, up, p.path), p.filter, container.NewStack(NewBox(ColorCard, theme.ColorNameInputBorder, 6), p.scroll)),
		Focus: p.filter,
	}
	if suffix == "" {
		dialog.Action = e.Tr("Use this folder")
		dialog.OnConfirm = func() { picked(cmp.Or(p.folder.Path, from)) }
	}
	p.close = e.Confirm(dialog)
	p.open(from)
}

func (p *picker) open(path string) {
	Call(p.env, local.ListFolder, local.FolderQuery{Path: path, Suffix: p.suffix}, func(folder local.Folder, err error) {
		if err != nil {
			p.list.Objects = []fyne.CanvasObject{Inset(NewWrapped(p.env.Error(err), Body.In(theme.ColorNameError)), 6, 6)}
			p.scroll.Refresh()
			return
		}
		p.folder = folder
		p.path.SetText(PathEnd(folder.Path, Strong, p.path.Size().Width))
		p.filter.SetText("")
		p.fill()
		p.env.Window.Canvas().Focus(p.filter)
	})
}

// matching leaves out a hidden entry unless the filter starts with a dot.
func (p *picker) matching() (entries []local.Entry) {
	wanted := strings.ToLower(p.filter.Text)
	for _, entry := range p.folder.Entries {
		hidden := strings.HasPrefix(entry.Name, ".") && !strings.HasPrefix(wanted, ".")
		if !hidden && strings.Contains(strings.ToLower(entry.Name), wanted) {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (p *picker) fill() {
	entries := p.matching()
	p.list.Objects = nil
	for _, entry := range entries[:min(len(entries), mostPicked)] {
		button := p.env.Button("", "", func() { p.enter(entry) })
		button.Kind = Quiet
		icon := theme.FolderIcon()
		if entry.File {
			icon = theme.FileIcon()
		}
		name := Fill(1, Wide(18, widget.NewIcon(icon)), Clipped(session.PrintablePath(entry.Name), Body))
		p.list.Objects = append(p.list.Objects, container.NewStack(button, Inset(name, 6, 0)))
	}
	note := ""
	switch {
	case len(entries) == 0:
		note = p.env.Tr("Nothing more to open here")
	case len(entries) > mostPicked:
		note = p.env.Tr("{count} more; type to find one", len(entries)-mostPicked)
	}
	p.list.Objects = append(p.list.Objects, Inset(Clipped(note, Muted), 6, 4))
	p.scroll.ScrollToTop()
	p.scroll.Refresh()
}

func (p *picker) openFirst() {
	if entries := p.matching(); len(entries) > 0 {
		p.enter(entries[0])
	}
}

func (p *picker) enter(entry local.Entry) {
	path := filepath.Join(p.folder.Path, entry.Name)
	if !entry.File {
		p.open(path)
		return
	}
	p.close()
	p.picked(path)
}

// PathEnd makes a path safe to show, and drops as much of its start as it must to fit width.
func PathEnd(path string, style Style, width float32) string {
	path = session.PrintablePath(path)
	if style.Measure(path).Width <= width {
		return path
	}
	runes := []rune(path)
	from := sort.Search(len(runes), func(n int) bool { return style.Measure("…"+string(runes[n:])).Width <= width })
	return "…" + string(runes[from:])
}
