package remote

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"agentdeck/app/config"
	"agentdeck/core/message"
)

// sshMode is how ssh is run for a host. The zero value is tried first.
type sshMode struct {
	// old leaves out the options that OpenSSH has only from 8.7. IgnoreUnknown would hide the user's own list.
	old bool
	// shared goes through the user's master connection. Otherwise a link has a
	// connection of its own, since a shared one that has frozen would take each new link with it.
	shared bool
}

// errOldSSH is ssh's refusal of an option. It has not connected by then.
var errOldSSH = message.New("ssh_too_old", "ssh does not know an option; install OpenSSH")

// loginRefusedError is a host's refusal of all that we can offer without the person.
type loginRefusedError struct{ error }

// command returns the words that run AgentDeck on a host. The arguments reach a shell, so each must be a plain word.
// Each option overrides one that the user's config may have for the person's own logins.
func (m sshMode) command(h config.Host, terminal bool, args ...string) []string {
	line := h.Program() + " " + strings.Join(args, " ")
	if h.WSL != "" {
		return []string{"wsl.exe", "--distribution", h.WSL, "--exec", "sh", "-lc", line}
	}
	words := []string{"ssh", "-t"}
	options := []string{"ClearAllForwardings=yes", "RemoteCommand=none"}
	if !terminal {
		words = []string{"ssh", "-T", "-a", "-x"}
		// A quieter ssh would not say that a login was refused, and we would soon try again.
		options = append(options, "BatchMode=yes", "ConnectTimeout=10", "PermitLocalCommand=no", "LogLevel=INFO")
	}
	if m.shared {
		options = append(options, "ControlMaster=no")
	} else {
		options = append(options, "ControlPath=none")
	}
	if !m.old {
		options = append(options, "SessionType=default", "StdinNull=no", "ForkAfterAuthentication=no")
	}
	for _, option := range options {
		words = append(words, "-o", option)
	}
	return slices.Concat(words, []string{"--", h.SSH, line})
}

// dial links a host in the first mode that works.
func dial(ctx context.Context, h config.Host) (*link, error) {
	var mode sshMode
	l, err := dialWith(ctx, h, mode)
	if errors.Is(err, errOldSSH) {
		mode.old = true
		l, err = dialWith(ctx, h, mode)
	}
	if _, refused := errors.AsType[loginRefusedError](err); !refused || !hasMaster(ctx, h) {
		return l, err
	}
	mode.shared = true
	l, err = dialWith(ctx, h, mode)
	if err != nil {
		return nil, permanentError{err} // each try starts with a login that fails
	}
	return l, nil
}

// hasMaster reports whether the user has a shared connection to the host open. Asking makes no login.
func hasMaster(ctx context.Context, h config.Host) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	return batchCommand(ctx, "ssh", "-O", "check", "--", h.SSH).Run() == nil
}
