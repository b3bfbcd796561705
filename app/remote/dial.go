package remote

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/detach"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
)

const (
	// maxBanner is how much a login may print before the greeting.
	maxBanner = 256 << 10
	// minDialTimeout is what a login gets, however short the host's timeout is.
	minDialTimeout = 25 * time.Second
)

// link is one connection to a host's coordinator.
type link struct {
	*client.Conn
	host    config.Host
	mode    sshMode
	process *exec.Cmd
	stderr  lastBytes
	// ahead is how far the host's clock is ahead of ours.
	ahead time.Duration
	// paging is held while the pages of a history are fetched, since the host keeps one at a time.
	paging     sync.Mutex
	ctx        context.Context // ends with the connection
	disconnect context.CancelCauseFunc
}

// Probe connects to a host once, and says what is wrong with it.
func Probe(ctx context.Context, h config.Host) error {
	l, err := dial(ctx, h)
	if err == nil {
		_ = l.end(context.Canceled) // it gives that back
	}
	return err
}

func dialWith(ctx context.Context, h config.Host, mode sshMode) (*link, error) {
	l := &link{host: h, mode: mode}
	l.ctx, l.disconnect = context.WithCancelCause(ctx)
	limit := max(h.SilenceLimit(), minDialTimeout)
	timeout := time.AfterFunc(limit, func() { l.disconnect(silenceError(limit)) })
	defer timeout.Stop()
	conn, err := l.start()
	if err != nil {
		l.disconnect(err)
		return nil, err
	}
	conn.Reader, err = awaitGreeting(conn)
	if err != nil {
		return nil, l.end(err)
	}
	l.Conn = client.NewRemoteConn(conn, "")
	theirs, err := heartbeat.Call(l.ctx, l, protocol.None{})
	if err != nil {
		return nil, l.end(err)
	}
	ahead := time.Until(theirs)
	if ahead.Abs() > 2*time.Second { // less may be only the delay of the link
		l.ahead = ahead
	}
	return l, nil
}

func (l *link) start() (stream, error) {
	if l.host.WSL != "" {
		if err := checkAwake(l.ctx, l.host.WSL); err != nil {
			return stream{}, err
		}
	}
	words := l.mode.command(l.host, false, "link")
	l.process = batchCommand(l.ctx, words...)
	l.process.Stderr = &l.stderr
	in, inErr := l.process.StdinPipe()
	out, outErr := l.process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return stream{}, err
	}
	if err := l.process.Start(); err != nil {
		return stream{}, message.New("link_program_missing", "cannot run {program}; install it on this machine ({cause})", words[0], err)
	}
	context.AfterFunc(l.ctx, func() { // a child of ssh may hold their other ends
		in.Close()
		out.Close()
	})
	return stream{Reader: out, WriteCloser: in}, nil
}

// batchCommand returns a command that can ask the person nothing. BatchMode alone does not reach a jump host.
func batchCommand(ctx context.Context, words ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Env = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never", "WSL_UTF8=1")
	cmd.WaitDelay = time.Second
	cmd.SysProcAttr = detach.Attr()
	return cmd
}

// checkAwake asks WSL itself, since anything run in a distribution would start it.
func checkAwake(ctx context.Context, distro string) error {
	out, err := batchCommand(ctx, "wsl.exe", "--list", "--running", "--quiet").Output()
	if errors.Is(err, exec.ErrNotFound) {
		return message.New("no_wsl", "wsl.exe is not on PATH; a wsl host needs Windows")
	}
	running := strings.Fields(strings.ReplaceAll(string(out), "\x00", "")) // an older one writes UTF-16 regardless
	if !slices.ContainsFunc(running, func(name string) bool { return strings.EqualFold(name, distro) }) {
		return message.New("wsl_not_running", "{distribution} is not running, and is linked once it is", distro)
	}
	return nil
}

// awaitGreeting skips what the login prints, and returns what follows the greeting.
func awaitGreeting(r io.Reader) (io.Reader, error) {
	banner := &io.LimitedReader{R: r, N: maxBanner}
	lines := bufio.NewReader(banner)
	for {
		line, err := lines.ReadString('\n')
		if err != nil && banner.N == 0 {
			return nil, permanentError{message.New("host_login_noisy",
				"logging in there prints over {limit} KiB; make the shell's start-up files print less", maxBanner>>10)}
		}
		if err != nil {
			return nil, client.ErrClosed
		}
		text, greets := strings.CutPrefix(strings.TrimSpace(line), greeting)
		theirs, err := strconv.Atoi(text)
		switch {
		case !greets || err != nil:
		case theirs != version:
			return nil, permanentError{message.New("host_protocol_differs",
				"it speaks protocol version {theirs}, and this machine {ours}; install the same AgentDeck on both", theirs, version)}
		default:
			buffered, _ := lines.Peek(lines.Buffered()) // they are there
			return io.MultiReader(bytes.NewReader(buffered), r), nil
		}
	}
}

// end closes the link, and returns the best account of why it failed.
func (l *link) end(err error) error {
	if errors.Is(err, client.ErrClosed) { // ssh is ending by itself, and may yet say why
		timeout := time.AfterFunc(2*time.Second, func() { l.disconnect(err) })
		defer timeout.Stop()
	} else {
		l.disconnect(err)
	}
	_ = l.process.Wait() // what it printed says more than its exit code
	if l.ctx.Err() != nil {
		err = context.Cause(l.ctx)
	}
	l.disconnect(err)
	switch {
	case !errors.Is(err, client.ErrClosed):
		return err
	case l.Conn != nil:
		return message.New("link_cut", "the link was cut")
	}
	return diagnose(l.host, string(l.stderr))
}

// lastBytes keeps the end of what is written, where ssh gives its reason.
type lastBytes []byte

func (b *lastBytes) Write(p []byte) (int, error) {
	const limit = 2 << 10
	*b = append(*b, p...)
	*b = (*b)[max(0, len(*b)-limit):]
	return len(p), nil
}
