package opencode

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/wake"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// server is the loopback API of a process that was started with --port.
type server struct{ port int }

var errPassword = errors.New("its server wants a password")

// serverOf returns the agent's server, if the port that it was given is provably its own.
func serverOf(a provider.Agent) (server, bool) {
	value, given := a.Option("--port")
	if !given {
		return server{}, false
	}
	port, _ := strconv.Atoi(value)
	if port == 0 {
		port = 4096 // its first choice
	}
	p, err := proc.Listener(port)
	return server{port: port}, err == nil && p.PID == a.PID && p.Start == a.Start
}

// call makes one request, through no proxy and to no other address.
func (s server) call(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, fmt.Sprintf("http://127.0.0.1:%d%s", s.port, path), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized {
		return nil, errPassword
	}
	return nil, fmt.Errorf("its server answered %s with status %d", path, response.StatusCode)
}

func (s server) get(ctx context.Context, path string, into any) error {
	body, err := s.call(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	return json.NewDecoder(body).Decode(into)
}

// fetchStatus asks what the server's sessions are doing. Nothing says since when, and sessions at rest are not listed.
func (s server) fetchStatus(ctx context.Context) (status, error) {
	var busy map[string]struct{}
	var approvals, questions []struct{ ID, SessionID string }
	if err := s.get(ctx, "/session/status", &busy); err != nil {
		return status{}, err
	}
	if err := s.get(ctx, "/permission", &approvals); err != nil {
		return status{}, err
	}
	if err := s.get(ctx, "/question", &questions); err != nil {
		return status{}, err
	}
	var all status
	for id := range busy {
		a := activity{ID: id, Busy: true}
		for i, r := range slices.Concat(approvals, questions) {
			if r.SessionID == id {
				a.Asks = append(a.Asks, request{ID: r.ID, Question: i >= len(approvals)})
			}
		}
		all.Activities = append(all.Activities, a)
	}
	return all, nil
}

// follow gives publish each new status, until the stream of events ends.
func (s server) follow(ctx context.Context, publish func(*status)) error {
	events, err := s.call(ctx, http.MethodGet, "/event", nil)
	if err != nil {
		return err
	}
	defer events.Close()
	current, err := s.fetchStatus(ctx)
	if err != nil {
		return err
	}
	publish(new(current))
	// An event may hold a whole file, but what it is about comes first.
	lines := bufio.NewReader(events)
	midLine := false
	for {
		line, more, err := lines.ReadLine()
		if err != nil {
			return err
		}
		event, isData := bytes.CutPrefix(line, []byte("data:"))
		startsEvent := isData && !midLine
		midLine = more
		if !startsEvent {
			continue
		}
		next, matters := current.with(gjson.ParseBytes(event), millis(time.Now().UnixMilli()))
		if matters {
			current = next
			publish(&next)
		}
	}
}

// serverFollower keeps a watcher informed by the agent's server, when it has one.
type serverFollower struct {
	status atomic.Pointer[status] // nil unless it is connected
	// connect asks for an attempt to connect. A server that starts also writes to the log, so no timer is needed.
	connect wake.Signal
}

func (f *serverFollower) run(ctx context.Context, a provider.Agent, changed wake.Signal) {
	publish := func(s *status) {
		if f.status.Swap(s) != s {
			changed.Notify()
		}
	}
	for {
		if s, ok := serverOf(a); ok {
			err := s.follow(ctx, publish)
			publish(nil)
			if errors.Is(err, errPassword) {
				return
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-f.connect:
		}
	}
}
