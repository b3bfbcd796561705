package run

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentdeck/core/wake"
	"agentdeck/providers/terminal/relay/wire"
)

const (
	// drawAt is how much output may wait until somebody reads the screen. Less is not worth a wake-up.
	drawAt = 16 << 10
	// drawnAtOnce is how much is drawn before keys and output get the one core again.
	drawnAtOnce = 4 << 10
	// maxBacklog bounds the output that waits for the emulator. A program that outruns it is never held back.
	maxBacklog = 512 << 10
	// keptBacklog is the end of a full backlog, which is many screens long.
	keptBacklog = 128 << 10
	// releaseAfter is how long after the last drawing its memory goes back to the system.
	releaseAfter = time.Second
)

// cancelSequence ends any sequence that is half read.
const cancelSequence = "\x18"

const blankScreen = ansi.CursorHomePosition + ansi.EraseEntireScreen

// maxModeChanges bounds those that are kept of dropped output, and maxModeLength the parameters of each.
const maxModeChanges, maxModeLength = 64, 64

// picture is the relay's copy of the screen. Output only joins a backlog, which is drawn apart from it,
// so an emulator that is slow, hangs or panics cannot touch the program.
type picture struct {
	due wake.Signal

	mu      sync.Mutex // guards the backlog, and is never held while drawing
	backlog []change
	size    int  // of the backlog's output
	skipped bool // output before the backlog was dropped
	// skippedModes has the sequences in that output that set or reset a mode, each at its last place.
	skippedModes []string
	changes      uint64 // counts all output
	// resized is the terminal's size, if that has changed since the last output.
	resized change

	drawing  sync.Mutex // guards the emulator
	emulator *emulator
}

// change is output, after a resize if width is not 0.
type change struct {
	width, height int
	output        []byte
	// program is the process group that was in front.
	program int
}

func newPicture(width, height int) *picture {
	p := &picture{due: wake.NewSignal(), emulator: newEmulator(width, height)}
	go p.drawWhenDue()
	return p
}

func (p *picture) drawWhenDue() {
	release := time.AfterFunc(releaseAfter, debug.FreeOSMemory)
	for range p.due {
		p.drawing.Lock()
		p.drawBacklog()
		p.drawing.Unlock()
		release.Reset(releaseAfter)
	}
}

// add takes output, and the process group that is in front.
func (p *picture) add(output []byte, program int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.backlog) == 0 || p.resized.width != 0 || p.backlog[len(p.backlog)-1].program != program {
		p.backlog = append(p.backlog, change{width: p.resized.width, height: p.resized.height, program: program})
		p.resized = change{}
	}
	last := &p.backlog[len(p.backlog)-1]
	last.output = append(last.output, output...)
	p.size += len(output)
	p.changes++
	if p.size > maxBacklog {
		p.dropOldest()
	}
	// A status is dated as it is drawn.
	if p.size >= drawAt || bytes.Contains(output, []byte(statusPrefix)) {
		p.due.Notify()
	}
}

// dropOldest cuts the backlog's output to its end. Resizes stay.
func (p *picture) dropOldest() {
	for i := range p.backlog {
		output := p.backlog[i].output
		dropped := min(len(output), p.size-keptBacklog)
		p.keepModes(output[:dropped])
		p.backlog[i].output = slices.Delete(output, 0, dropped)
		p.size -= dropped
	}
	p.skipped = true
}

// keepModes notes the changes of mode in output that is dropped. A paste that lost its brackets would be taken for keys.
func (p *picture) keepModes(output []byte) {
	const prefix = "\x1b[?"
	for {
		_, output, _ = bytes.Cut(output, []byte(prefix))
		rest := bytes.TrimLeft(output, "0123456789;")
		if len(rest) == 0 {
			return
		}
		length := len(output) - len(rest)
		changesMode := rest[0] == 'h' || rest[0] == 'l'
		if !changesMode || length > maxModeLength {
			continue
		}
		sequence := prefix + string(output[:length+1])
		others := slices.DeleteFunc(p.skippedModes, func(kept string) bool { return kept == sequence })
		p.skippedModes = others[max(0, len(others)+1-maxModeChanges):]
		p.skippedModes = append(p.skippedModes, sequence)
	}
}

// resize takes the terminal's new size, which counts from the next output. Until then, the old picture says best what the program shows.
func (p *picture) resize(width, height int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.resized = change{width: max(width, 1), height: height}
}

// screen returns the screen after all the output so far.
func (p *picture) screen(styled bool) *wire.Screen {
	p.drawing.Lock()
	defer p.drawing.Unlock()
	p.drawBacklog()
	return p.emulator.screen(styled)
}

// hasMode reports whether the program had set a mode, when the screen was last drawn.
func (p *picture) hasMode(mode ansi.Mode) bool {
	p.drawing.Lock()
	defer p.drawing.Unlock()
	return p.emulator.modes[mode]
}

// version changes with each output. It never waits for the emulator.
func (p *picture) version() uint64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.changes
}

// drawBacklog needs p.drawing.
func (p *picture) drawBacklog() {
	p.mu.Lock()
	backlog, skipped := p.backlog, p.skipped
	modes := strings.Join(p.skippedModes, "")
	p.skippedModes = nil
	p.backlog = nil
	p.size = 0
	p.skipped = false
	p.mu.Unlock()

	if skipped {
		p.draw(change{output: []byte(cancelSequence + modes + blankScreen)})
	}
	for _, c := range backlog {
		p.draw(c)
	}
}

// draw starts from a blank screen if the emulator panics. Nothing is typed into a screen that shows no prompt.
func (p *picture) draw(c change) {
	defer func() {
		if recover() != nil {
			p.emulator.restart()
		}
	}()
	if c.width != 0 {
		p.emulator.resize(c.width, c.height)
	}
	p.emulator.program = c.program
	for piece := range slices.Chunk(c.output, drawnAtOnce) {
		p.emulator.write(piece, time.Now())
		runtime.Gosched()
	}
}
