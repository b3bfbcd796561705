package historydb

import (
	"context"
	"slices"
	"sync"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/message"
	"agentdeck/core/wake"
)

// expireEvery is how often old rows are deleted. That is done along with other work, so it needs no timer.
const expireEvery = time.Hour

// The waits between tries of a file that could not be written.
const (
	firstRetry   = time.Second
	longestRetry = 30 * time.Second
)

// Options say what a [Recorder] works with.
type Options struct {
	Path string
	Feed *history.Feed
	// Keep returns for how long history is kept. At zero the file is deleted. While known
	// is false, as when the config cannot be read, nothing is recorded and nothing deleted.
	Keep func() (keep time.Duration, known bool)
	// Problem is told what is wrong with the history, and nil once that has passed.
	Problem func(error)
}

// Recorder stores a coordinator's transitions, and answers queries. Its methods are safe for concurrent use.
//
// What cannot be written is dropped, and becomes a gap. The file is then tried again at growing
// intervals, and since readings are totals, the next write makes up for the lost numbers.
type Recorder struct {
	options Options
	recheck wake.Signal

	mu sync.Mutex // guards the rest, and orders the calls of Feed.Take
	// watched has the last transition of each session that has not ended, by its key, and under "" a gap that is open.
	watched map[string]history.Transition
	// db and writer are nil while the file is closed.
	db     *database
	writer *writer
	// whyClosed is the cause of the gap that ends when the file is next opened.
	whyClosed history.Cause
	// keep is the setting as it was last seen. expired is when that changed, or rows were last deleted.
	keep    time.Duration
	expired time.Time
	// failure is why the last write failed, and damage says that a file was set aside.
	failure, damage error
	stopped         bool
}

// NewRecorder returns a recorder. It touches no file until there is something to write or read.
func NewRecorder(o Options) *Recorder {
	return &Recorder{options: o, recheck: wake.NewSignal(), watched: map[string]history.Transition{}, whyClosed: history.NotRunning}
}

// Run records until ctx ends. Call [Recorder.Close] once the coordinator has stopped too.
func (r *Recorder) Run(ctx context.Context) {
	waits := wake.NewBackoff(firstRetry, longestRetry)
	var retry <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.options.Feed.Ready():
		case <-r.recheck:
		case <-retry:
		}
		r.mu.Lock()
		r.record(time.Now())
		r.expire(ctx, time.Now())
		failed := r.failure != nil
		r.mu.Unlock()

		retry = nil
		if failed {
			retry = time.After(waits.Next())
		} else {
			waits.Reset()
		}
	}
}

// Recheck has the recorder look at [Options.Keep] again. It never blocks.
func (r *Recorder) Recheck() { r.recheck.Notify() }

// Close stores the last transitions, and closes the file.
func (r *Recorder) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.db != nil && r.db.inPlace() { // a file that has taken its place may be another AgentDeck's
		r.record(time.Now())
	}
	r.close()
	r.stopped = true
}

// Report answers a query about this machine, as of every transition that has been published.
func (r *Recorder) Report(ctx context.Context, q history.Query) (history.Report, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	keep, known := r.options.Keep()
	switch {
	case r.stopped:
		return history.Report{}, errStopped
	case !known:
		return history.Report{}, errPaused
	case keep == 0:
		return history.Report{}, errOff
	}
	r.record(time.Now())
	if r.db == nil {
		return history.Report{}, r.unavailable()
	}
	var report history.Report
	now := time.Now()
	err := r.db.transact(ctx, func(t *transaction) { report = read(t, q.Bounded(now), now.Add(-keep), now) })
	if damaged(err) {
		r.replaceDamaged()
		r.Recheck()
		return history.Report{}, r.unavailable()
	}
	if err != nil {
		return history.Report{}, cannotRead(r.options.Path, err)
	}
	return report, nil
}

// unavailable says why the file is closed.
func (r *Recorder) unavailable() error {
	if err := r.problem(); err != nil {
		return err
	}
	return errPaused // the setting changed just now
}

// Clear empties the history. The sessions that are watched start again from now.
func (r *Recorder) Clear(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return errStopped
	}
	r.follow(r.options.Feed.Take())
	r.close()
	if err := Clear(ctx, r.options.Path, time.Now()); err != nil {
		return err
	}
	r.damage = nil
	r.options.Problem(r.problem())
	r.record(time.Now())
	return nil
}

// record takes what the feed has, and stores it if history is kept.
func (r *Recorder) record(now time.Time) {
	if r.stopped {
		return
	}
	batch := r.options.Feed.Take()
	defer r.follow(batch)
	keep, known := r.options.Keep()
	if !known {
		r.close()
		return
	}
	if keep == 0 {
		r.deleteFile()
		return
	}
	err := r.write(batch, now)
	if damaged(err) {
		r.replaceDamaged()
		err = r.write(batch, now)
	}
	r.setFailure(err)
}

// deleteFile is for when no history is to be kept.
func (r *Recorder) deleteFile() {
	r.close()
	r.setFailure(remove(r.options.Path))
	if r.damage != nil {
		r.damage = nil
		r.options.Problem(r.problem())
	}
}

// write stores a batch whole, or not at all. After a failure the file is closed.
func (r *Recorder) write(batch []history.Transition, now time.Time) error {
	// A write is short, and the last one is made as AgentDeck stops, so none is cancelled.
	ctx := context.Background()
	if r.db != nil && !r.db.inPlace() {
		r.close()
	}
	reopened := r.db == nil
	if reopened {
		db, err := open(ctx, r.options.Path)
		if err != nil {
			return err
		}
		r.db = db
		r.writer = &writer{sessions: map[string]*storedSession{}}
		batch = slices.Concat(r.restatement(batch, now), batch)
	}
	if len(batch) == 0 && !reopened {
		return nil
	}
	err := r.db.transact(ctx, func(t *transaction) {
		r.writer.transaction = t
		if reopened {
			r.writer.begin(r.whyClosed)
		}
		for _, transition := range batch {
			r.writer.write(transition)
		}
	})
	if err != nil {
		r.close()
	}
	return err
}

// restatement returns the transitions that tell a new writer how things stand before a batch.
func (r *Recorder) restatement(batch []history.Transition, now time.Time) []history.Transition {
	at := now
	if len(batch) > 0 {
		at = batch[0].At
	}
	restated := []history.Transition{{Kind: history.GapEnded, At: at}}
	var gaps []history.Transition
	for _, t := range r.watched {
		t.At = at
		if t.Kind == history.GapBegan {
			gaps = append(gaps, t)
		} else {
			restated = append(restated, t)
		}
	}
	return append(restated, gaps...)
}

// follow keeps r.watched up to date, whether or not the batch was stored.
func (r *Recorder) follow(batch []history.Transition) {
	for _, t := range batch {
		about := t.Session.Key
		switch t.Kind {
		case history.Started, history.Changed, history.GapBegan:
			r.watched[about] = t
		case history.Ended, history.GapEnded:
			delete(r.watched, about)
		case history.Checkpoint:
		}
	}
}

// expire deletes the old rows, if that is due. There may be many, so it ends with ctx.
func (r *Recorder) expire(ctx context.Context, now time.Time) {
	keep, known := r.options.Keep()
	if r.db == nil || !known || keep == 0 {
		return
	}
	now = now.Round(0) // by the wall clock, which counts sleep
	if keep != r.keep {
		// A config that is away for a moment reads as the default, and a typo as what it says.
		// Rows are deleted only by a setting that has stood for a while.
		if r.keep != 0 {
			r.expired = now
		}
		r.keep = keep
	}
	if now.Sub(r.expired).Abs() < expireEvery {
		return
	}
	r.expired = now
	err := r.db.transact(ctx, func(t *transaction) {
		r.writer.transaction = t
		r.writer.expire(now.Add(-keep), now)
	})
	switch {
	case ctx.Err() != nil:
	case damaged(err):
		r.replaceDamaged()
		r.Recheck()
	case err != nil:
		r.setFailure(err)
	default:
		r.setFailure(expireDamaged(r.options.Path, now.Add(-keep)))
	}
}

func (r *Recorder) replaceDamaged() {
	r.close()
	if err := setAside(r.options.Path); err != nil {
		r.setFailure(err)
		return
	}
	r.damage = message.New(message.HistorySetAside,
		"the history was damaged, so a new one has begun; the old one is kept as {path}", r.options.Path+damagedSuffix)
	r.options.Problem(r.problem())
}

// setFailure notes how the last write went. Only a change between success and failure is reported.
func (r *Recorder) setFailure(err error) {
	changed := (err == nil) != (r.failure == nil)
	r.failure = nil
	if err != nil {
		r.failure = cannotWrite(r.options.Path, err)
	}
	if changed {
		r.options.Problem(r.problem())
	}
}

func (r *Recorder) problem() error {
	if r.failure != nil {
		return r.failure
	}
	return r.damage
}

func (r *Recorder) close() {
	if r.db != nil {
		r.db.Close()
		r.whyClosed = history.NotRecorded
	}
	r.db = nil
	r.writer = nil
}
