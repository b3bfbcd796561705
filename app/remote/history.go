package remote

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// historyTimeout is how long a host may take over one request about its history.
const historyTimeout = 15 * time.Second

// readHistory is [protocol.History] over a link, whose messages are of a limited size.
var readHistory = protocol.Method[pageRequest, reportPage]{Op: protocol.History.Op}

// pageRequest asks for one page of a report. Page 0 makes the report, and the later ones are taken from that.
type pageRequest struct {
	Query history.Query `json:"query"`
	Page  int           `json:"page"`
}

type reportPage struct {
	Report history.Report `json:"report"`
	More   bool           `json:"more,omitempty"`
}

var errHistoryTooLong = message.New("history_too_long", "its history is too long to send; ask for less with --since")

// History asks all hosts at once, and returns a report for each. That of a host which gave none says why.
func (hs *Hosts) History(ctx context.Context, q history.Query) []history.Report {
	hs.mu.Lock()
	names := slices.Sorted(maps.Keys(hs.hosts))
	hs.mu.Unlock()
	reports := make([]history.Report, len(names))
	var asking sync.WaitGroup
	for i, name := range names {
		asking.Go(func() {
			report, err := hs.historyOf(ctx, name, q)
			if err != nil {
				report = history.MissingReport(q, name, err)
			}
			reports[i] = report
		})
	}
	asking.Wait()
	return reports
}

func (hs *Hosts) historyOf(ctx context.Context, name string, q history.Query) (history.Report, error) {
	l, err := hs.linkTo(name)
	if err != nil {
		return history.Report{}, err
	}
	l.paging.Lock()
	defer l.paging.Unlock()
	report := history.NewReport(q)
	for number := range history.MaxPages {
		page, err := callInTime(ctx, l, readHistory, pageRequest{Query: q.Shifted(l.ahead), Page: number})
		if err != nil {
			return history.Report{}, err
		}
		report.Merge(page.Report.FromHost(name, l.ahead))
		if !page.More {
			return report, nil
		}
	}
	return history.Report{}, errHistoryTooLong
}

// ClearHistory empties one host's history.
func (hs *Hosts) ClearHistory(ctx context.Context, name string) error {
	l, err := hs.linkTo(name)
	if err != nil {
		return err
	}
	if _, err := callInTime(ctx, l, protocol.ClearHistory, ""); err != nil {
		return message.Of(err).Clean(session.PrintablePath)
	}
	return nil
}

func callInTime[P, V any](ctx context.Context, l *link, m protocol.Method[P, V], params P) (V, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, historyTimeout, silenceError(historyTimeout))
	defer cancel()
	return m.Call(ctx, l, params)
}

// historyPager is the far end of [readHistory]. It keeps a report until its last page has gone.
type historyPager struct {
	local protocol.Caller

	mu    sync.Mutex // guards pages
	pages []history.Report
}

func (p *historyPager) page(ctx context.Context, request pageRequest) (reportPage, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if request.Page == 0 {
		request.Query.Local = true // this machine's own hosts are not the asker's
		report, err := protocol.History.Call(ctx, p.local, request.Query)
		if err != nil {
			return reportPage{}, err
		}
		p.pages = report.Pages()
	}
	if request.Page < 0 || request.Page >= len(p.pages) {
		return reportPage{}, errNotOverLink
	}
	page := reportPage{Report: p.pages[request.Page], More: request.Page+1 < len(p.pages)}
	if !page.More {
		p.pages = nil
	}
	return page, nil
}
