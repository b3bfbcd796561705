package hotkey

import (
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ebitengine/purego"

	"agentdeck/core/message"
	"agentdeck/core/prefs"
)

// Check says why this desktop can have no hotkey. Carbon's need no permission.
func Check() error { return nil }

// keysByCode has each character at its virtual key code, which is its place on a US keyboard.
const keysByCode = "asdfhgzxcv_bqweryt123465_97_80_ou_ip_lj_k____nm__ "

var functionKeys = [...]uint32{122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111}

// carbon has the calls that a hotkey needs. All but dispatch are for the main thread.
type carbon struct {
	target     func() uintptr
	install    func(target, handler uintptr, count uint, kinds *[2]uint32, data, ref uintptr) int32
	register   func(code, modifiers uint32, id uint64, target uintptr, options uint32, ref *uintptr) int32
	unregister func(ref uintptr) int32
	dispatch   func(queue, data, work uintptr)

	queue, runJob uintptr
	jobs          chan func()
	press         atomic.Pointer[func()]
}

// load runs once, since a callback is never freed.
var load = sync.OnceValues(func() (*carbon, error) {
	lib, err := purego.Dlopen("/System/Library/Frameworks/Carbon.framework/Carbon", purego.RTLD_NOW)
	if err != nil {
		return nil, err
	}
	c := &carbon{jobs: make(chan func(), 16)}
	c.queue, err = purego.Dlsym(purego.RTLD_DEFAULT, "_dispatch_main_q")
	if err != nil {
		return nil, err
	}
	purego.RegisterLibFunc(&c.target, lib, "GetApplicationEventTarget")
	purego.RegisterLibFunc(&c.install, lib, "InstallEventHandler")
	purego.RegisterLibFunc(&c.register, lib, "RegisterEventHotKey")
	purego.RegisterLibFunc(&c.unregister, lib, "UnregisterEventHotKey")
	purego.RegisterLibFunc(&c.dispatch, purego.RTLD_DEFAULT, "dispatch_async_f")
	c.runJob = purego.NewCallback(func(uintptr) { (<-c.jobs)() })
	handler := purego.NewCallback(func(_, _, _ uintptr) int32 {
		(*c.press.Load())()
		return 0
	})
	const keyboard, hotKeyPressed = 'k'<<24 | 'e'<<16 | 'y'<<8 | 'b', 5
	return c, c.onMain(func() { c.install(c.target(), handler, 1, &[2]uint32{keyboard, hotKeyPressed}, 0, 0) })
})

// post has the main thread do a job, after those posted before.
func (c *carbon) post(job func()) {
	c.jobs <- job
	c.dispatch(c.queue, 0, c.runJob)
}

// onMain waits for the job. It needs the event loop, which the menu bar icon runs.
func (c *carbon) onMain(job func()) error {
	done := make(chan struct{})
	c.post(func() { job(); close(done) })
	select {
	case <-done:
		return nil
	case <-time.After(5 * time.Second):
		return message.Plain(message.Phrase("it needs the build that has a menu bar icon"))
	}
}

func grab(chord prefs.Chord, press func()) (release func(), err error) {
	c, err := load()
	if err != nil {
		return nil, err
	}
	c.press.Store(&press)
	code := uint32(strings.IndexByte(keysByCode, chord.Char))
	if chord.Char == 0 {
		code = functionKeys[chord.F-1]
	}
	const command, shift, option, control = 1 << 8, 1 << 9, 1 << 11, 1 << 12
	const exclusive = 1 // or else two programs could have one key, and neither be told
	var ref uintptr
	var status int32
	if err := c.onMain(func() {
		status = c.register(code, mask(chord, control, option, shift, command), 1, c.target(), exclusive, &ref)
	}); err != nil {
		return nil, err
	}
	if status != 0 {
		return nil, errTaken
	}
	return func() { c.post(func() { c.unregister(ref) }) }, nil
}

func mayWork() bool { return Check() == nil }
