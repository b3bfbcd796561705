package termdeck

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/testwait"
	"agentdeck/ui/uitest"
)

// pressesOf types the text and then Ctrl-C, and lists the presses that reach the deck.
func pressesOf(t *testing.T, typed string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second) // in case the text swallows the Ctrl-C
	defer cancel()
	d := uitest.NewDeck()
	d.Edges = make(chan deck.Edge, len(typed))
	if err := Run(ctx, d, strings.NewReader(typed+"\x03"), io.Discard); err != nil {
		t.Fatal(err)
	}
	close(d.Edges)
	var presses []string
	for e := range d.Edges {
		presses = append(presses, fmt.Sprintf("{%d %s}", e.Button, e.Motion))
	}
	return fmt.Sprint(presses)
}

func TestKeysBecomePressesAndHolds(t *testing.T) {
	for typed, want := range map[string]string{
		"1234":                     "[{1 tap} {2 tap} {3 tap} {4 tap}]",
		"h33":                      "[{3 hold} {3 tap}]",
		"hx3 05":                   "[{3 tap}]",
		"\x1b[3~\x1b[1;2A\x1b[14~": "[]",
		"\x1b[200~44 q\x1b[201~2":  "[{2 tap}]",
		"1q2":                      "[{1 tap}]",
		"\x1bq2":                   "[]",
		"\x1b[\x032":               "[]",
	} {
		if got := pressesOf(t, typed); got != want {
			t.Errorf("%q gave %s, want %s", typed, got, want)
		}
	}
}

// output collects what is drawn. It has no size, like a serial console.
type output struct {
	mu    sync.Mutex
	drawn strings.Builder
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.drawn.Write(data)
}

// takeThrough waits until text has been drawn, and returns all that was drawn since the last call.
func (o *output) takeThrough(t *testing.T, text string) (drawn string) {
	t.Helper()
	testwait.Until(t, text, func() bool {
		o.mu.Lock()
		defer o.mu.Unlock()
		drawn += o.drawn.String()
		o.drawn.Reset()
		return strings.Contains(drawn, text)
	})
	return drawn
}

func TestOnlyWhatChangedIsDrawn(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	d := uitest.NewDeck()
	var out output
	ended := make(chan error)
	go func() { ended <- Run(ctx, d, strings.NewReader(""), &out) }()
	out.takeThrough(t, "q quit")

	var v deck.View
	d.Views <- v
	v.Frame[0] = 1
	d.Views <- v
	if drawn := out.takeThrough(t, "⠁"); strings.Count(drawn, "⠀") >= columns || strings.ContainsAny(drawn, "│╭") {
		t.Errorf("an unchanged deck, and then one pixel, drew %q", drawn)
	}
	cancel()
	if err := testwait.Next(t, ended); err != nil {
		t.Error(err)
	}
}
