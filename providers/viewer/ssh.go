package viewer

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/net"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

// List returns the terminals that show a session now.
func List(ctx context.Context, s *session.Session) (viewers session.Viewers) {
	if s.Pane == "" {
		return session.Viewers{sshPort(s.PID)}
	}
	for _, c := range multiplexerClients(ctx, s) {
		if c.Pane == s.Pane && c.TTY != "" {
			viewers = append(viewers, sshPort(c.PID))
		}
	}
	return viewers
}

// sshPort returns the port from which a process's ssh connection comes, or 0.
func sshPort(pid int) uint16 {
	_, rest, _ := strings.Cut(proc.Getenv(pid, "SSH_CONNECTION"), " ")
	text, _, _ := strings.Cut(rest, " ")
	port, _ := strconv.ParseUint(text, 10, 16) // 0 if there is none
	return uint16(port)
}

// SSHTerminal finds the terminal of this machine that is one of another host's viewers, or
// returns nil. It looks only among connections to the server that the ssh process via talks to.
// Where a router or a jump host has changed the port, it takes the newest terminal with such a one.
func SSHTerminal(ctx context.Context, viewers session.Viewers, via int) *session.Terminal {
	if !viewers.OverSSH() {
		return nil
	}
	sockets := tcpSockets(ctx)
	family := append(proc.Children(via), via) // a jump's socket is a child's
	var servers []net.Addr
	for _, s := range sockets {
		if s.Status == "ESTABLISHED" && slices.Contains(family, int(s.Pid)) {
			servers = append(servers, s.Raddr)
		}
	}
	var candidates []proc.Process
	for _, s := range sockets {
		if !slices.Contains(servers, s.Raddr) {
			continue
		}
		p, err := proc.Stat(int(s.Pid))
		if err != nil || p.TTY == "" {
			continue
		}
		if slices.Contains(viewers, uint16(s.Laddr.Port)) {
			return describedTerminal(p.PID, p.TTY)
		}
		candidates = append(candidates, p)
	}
	if candidates == nil {
		return nil
	}
	newest := slices.MaxFunc(candidates, func(a, b proc.Process) int { return cmp.Compare(a.Start, b.Start) })
	return describedTerminal(newest.PID, newest.TTY)
}

// tcpSockets lists those of every process, or in a test those of its own.
func tcpSockets(ctx context.Context) []net.ConnectionStat {
	pids, confined := proc.TestPIDs()
	if !confined {
		all, _ := net.ConnectionsWithoutUidsWithContext(ctx, "tcp") // unreadable is empty
		return all
	}
	var sockets []net.ConnectionStat
	for _, pid := range pids {
		its, _ := net.ConnectionsPidWithoutUidsWithContext(ctx, "tcp", int32(pid)) // it may have ended
		sockets = append(sockets, its...)
	}
	return sockets
}

// TunnelTerminal is [SSHTerminal], by way of the ssh process that forwards a port of loopback.
func TunnelTerminal(ctx context.Context, viewers session.Viewers, port uint16) *session.Terminal {
	tunnel, err := proc.Listener(int(port))
	if err != nil {
		return nil
	}
	return SSHTerminal(ctx, viewers, tunnel.PID)
}
