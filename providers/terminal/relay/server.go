package relay

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentdeck/core/wake"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/relay/wire"
)

// paneID names a relay's one pane.
const paneID = "run"

// outputGap is the least time between two notices of output.
const outputGap = 20 * time.Millisecond

// Address implements [terminal.Server].
func (s *server) Address() string { return s.address }

// Listening implements [terminal.Server].
func (s *server) Listening() bool {
	select {
	case <-s.gone:
		return false
	default:
		return true
	}
}

// Panes implements [terminal.Server].
func (s *server) Panes(context.Context) ([]terminal.Pane, error) {
	if !s.Listening() {
		return nil, errGone
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	pane := terminal.Pane{ID: paneID, PID: s.process.PID, TTY: s.hello.TTY, Active: s.lastOutput.Unix(), HasStatus: true}
	return []terminal.Pane{pane}, nil
}

// NotifyOutput implements [terminal.Notifier].
func (s *server) NotifyOutput(ctx context.Context, wrote func(pane string)) {
	for {
		if _, err := s.exchange(ctx, wire.Request{Op: wire.AwaitOutput}); err != nil {
			return
		}
		s.mu.Lock()
		s.lastOutput = time.Now()
		s.mu.Unlock()
		wrote(paneID)
		if err := wake.Sleep(ctx, outputGap); err != nil {
			return
		}
	}
}

func (s *server) read(ctx context.Context, styled bool) (*wire.Screen, error) {
	reply, err := s.call(ctx, wire.Request{Op: wire.Read, Styled: styled})
	if err != nil {
		return nil, err
	}
	if reply.Screen == nil {
		return nil, fmt.Errorf("agentdeck run (pid %d) gave no screen", s.process.PID)
	}
	return reply.Screen, nil
}

// Capture implements [terminal.Server].
func (s *server) Capture(ctx context.Context, _ ...string) (map[string]terminal.Capture, error) {
	screen, err := s.read(ctx, false)
	if errors.Is(err, errSuspended) || errors.Is(err, errGone) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	capture := terminal.Capture{Title: screen.Title, Screen: screen.Text, Size: sizeOf(screen), Status: statusOf(screen.Status)}
	return map[string]terminal.Capture{paneID: capture}, nil
}

func sizeOf(screen *wire.Screen) string { return fmt.Sprintf("%dx%d", screen.Width, screen.Height) }

func statusOf(reported wire.Status) terminal.Status {
	return terminal.Status{States: terminal.ReportedStates(reported.State, reported.Kind), Program: reported.App, Since: reported.Since}
}

// Clients implements [terminal.Server]. The one client is the relay itself, in the person's terminal.
func (s *server) Clients(ctx context.Context) ([]terminal.Client, error) {
	screen, err := s.read(ctx, false)
	if err != nil {
		return nil, err
	}
	client := s.client()
	client.LastInput = screen.Person.LastInput
	if focused := screen.Person.Focused; focused != nil {
		client.ReportsFocus = true
		client.Focused = *focused
	}
	return []terminal.Client{client}, nil
}

// Select implements [terminal.Server].
func (s *server) Select(context.Context, string) (*terminal.Client, error) {
	if _, err := proc.Again(s.process.Key()); err != nil {
		return nil, err
	}
	return new(s.client()), nil
}

func (s *server) client() terminal.Client {
	return terminal.Client{PID: s.process.PID, TTY: s.process.TTY, Pane: paneID}
}
