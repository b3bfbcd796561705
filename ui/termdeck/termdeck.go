// Package termdeck draws the deck in a terminal, for a machine with no display.
package termdeck

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"agentdeck/core/deck"
)

// maxPendingPresses is how many presses may wait for a slow deck before the keyboard waits too.
const maxPendingPresses = 64

// Run draws the deck on out and takes keys from in, until q or Ctrl-C is typed,
// or ctx or the deck ends. It leaves the terminal as it found it.
func Run(ctx context.Context, d deck.Deck, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	presses := make(chan deck.Edge, maxPendingPresses)
	var sender sync.WaitGroup
	sender.Go(func() { sendPresses(ctx, d, presses) })
	defer sender.Wait()
	defer close(presses)

	m := &model{presses: presses}
	program := tea.NewProgram(m, tea.WithInput(in), tea.WithOutput(out), tea.WithoutSignalHandler(), tea.WithFilter(assumeSize))
	go func() { program.Send(deckEnded{err: follow(ctx, d, program)}) }()
	if _, err := program.Run(); err != nil {
		return fmt.Errorf("draw the deck: %w", err)
	}
	return m.err
}

// assumeSize takes a terminal that does not know its size, such as a serial console, to be 80×24.
func assumeSize(_ tea.Model, msg tea.Msg) tea.Msg {
	size, isSize := msg.(tea.WindowSizeMsg)
	if isSize && (size.Width == 0 || size.Height == 0) {
		return tea.WindowSizeMsg{Width: 80, Height: 24}
	}
	return msg
}

// follow gives the program each of the deck's views, until ctx or the deck ends.
func follow(ctx context.Context, d deck.Deck, program *tea.Program) error {
	for view, err := range d.Frames(ctx) {
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
		program.Send(view)
	}
	return nil
}

// sendPresses passes the presses to the deck in the order in which they were typed.
func sendPresses(ctx context.Context, d deck.Deck, presses <-chan deck.Edge) {
	for edge := range presses {
		err := d.Press(ctx, edge)
		if err != nil && ctx.Err() == nil {
			slog.Warn("the deck missed a press", "button", edge.Button, "error", err)
		}
	}
}

// deckEnded is the message that no more views will come.
type deckEnded struct{ err error }

type model struct {
	presses       chan<- deck.Edge
	view          deck.View
	width, height int
	// holdNext is set after the key h. A terminal reports no release, so a hold is h and then the button.
	holdNext bool
	err      error // why the deck ended
}

func (m *model) Init() tea.Cmd { return nil }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case deck.View:
		m.view = msg
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.PasteMsg:
		m.holdNext = false
	case tea.KeyPressMsg:
		return m, m.handleKey(msg.String())
	case deckEnded:
		m.err = msg.err
		return m, tea.Quit
	}
	return m, nil
}

func (m *model) handleKey(key string) tea.Cmd {
	key = strings.Replace(key, "alt+", "", 1) // a key typed soon after Esc reads as that key with Alt
	motion := deck.Tap
	if m.holdNext {
		motion = deck.Hold
	}
	m.holdNext = key == "h"
	switch key {
	case "q", "ctrl+c":
		m.presses = nil // keys may still arrive before the program ends
		return tea.Quit
	case "1", "2", "3", "4":
		if m.presses != nil {
			m.presses <- deck.Edge{Button: deck.Button(key[0] - '0'), Motion: motion}
		}
	}
	return nil
}

func (m *model) View() tea.View {
	view := tea.NewView(strings.Join(layout(&m.view, m.width, m.height), "\n"))
	view.AltScreen = true
	return view
}
