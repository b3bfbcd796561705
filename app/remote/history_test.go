package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/server"
	"agentdeck/core/history"
	"agentdeck/core/protocol"
)

// fixedHistory is a host's coordinator, which answers every request with one report.
type fixedHistory history.Report

func (h fixedHistory) Call(context.Context, protocol.Request) (protocol.Response, error) {
	value, err := json.Marshal(history.Report(h))
	return protocol.Response{OK: true, Value: value}, err
}

func TestAHistoryOfManyMessagesArrivesWholeAndByOurClock(t *testing.T) {
	const sessions = 5000
	started := time.Now().Truncate(time.Second)
	theirs := history.Report{Totals: history.Totals{Turns: sessions}}
	for i := range sessions {
		theirs.Sessions = append(theirs.Sessions, history.SessionReport{
			ID: "a-1", Key: fmt.Sprint(i), Title: "\x1b[2J", Dir: strings.Repeat("/src", 100), Started: started.Add(time.Hour),
		})
	}
	near, far := net.Pipe()
	defer near.Close()
	pager := &historyPager{local: fixedHistory(theirs)}
	go server.New(server.Only(readHistory.Op), nil, server.Await(readHistory, pager.page)).ServeStream(t.Context(), far)
	h := &host{Host: config.Host{Name: "build"}}
	h.link.Store(&link{Conn: client.NewRemoteConn(near, ""), ahead: time.Hour})
	hosts := &Hosts{hosts: map[string]*host{"build": h}}

	got := hosts.History(t.Context(), history.Query{Sessions: true})[0]
	if len(got.Missing) > 0 || len(got.Sessions) != sessions || got.Turns != sessions {
		t.Fatalf("got %d sessions and %d turns; missing: %v", len(got.Sessions), got.Turns, got.Missing)
	}
	if s := got.Sessions[0]; s.ID != "a-1@build" || strings.Contains(s.Title, "\x1b") || !s.Started.Equal(started) {
		t.Errorf("the first is %+v", s)
	}
}
