//go:build e2e && linux

package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
)

const sshd = "/usr/sbin/sshd"

// OpenSSH finds ~/.ssh by the passwd entry, so every file is named here. SetEnv
// keeps the account's shell, which runs the forced command, out of its real home.
const (
	sshdConfig = `ListenAddress 127.0.0.1:PORT
HostKey FAR/host-key
AuthorizedKeysFile NEAR/key.pub
PidFile none
StrictModes no
UsePAM no
# Many hosts share this one server, which by default drops logins at random past ten.
MaxStartups 100
PermitUserRC no
PrintMotd no
PrintLastLog no
PasswordAuthentication no
KbdInteractiveAuthentication no
Banner FAR/banner
SetEnv HOME=FAR/home
ForceCommand exec /bin/sh FAR/login
Match User no-such-user
	PasswordAuthentication yes
`
	sshConfig = `Host stranger
	HostKeyAlias stranger
Host hushed
	LogLevel QUIET
	User nobody-either
Host forwarder
	SessionType none
	StdinNull yes
	ForkAfterAuthentication yes
Host shared
	ControlPath NEAR/master
	PubkeyAuthentication no
Host guarded
	User no-such-user
Host *
	HostName 127.0.0.1
	Port PORT
	HostKeyAlias build
	IdentityFile NEAR/key
	IdentitiesOnly yes
	IdentityAgent none
	UserKnownHostsFile NEAR/known-hosts
	GlobalKnownHostsFile /dev/null
	UpdateHostKeys no
`
	// login waits while there is a file ~/frozen. A first word SHELL=NAME chooses the login shell.
	login = `cd FAR/home || exit
while [ -e frozen ]; do sleep 0.05; done
echo $$ >pid
printf 'Last login: never\nno line break'
shell=sh command=$SSH_ORIGINAL_COMMAND
case $command in SHELL=*) shell=${command%% *} command=${command#* } ;; *) command="exec $command" ;; esac
exec env -i 'ENV' "SSH_CONNECTION=$SSH_CONNECTION" "${shell#SHELL=}" -c "$command"
`
)

func (r *rig) freePort() string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	r.Must(err)
	defer l.Close()
	return fmt.Sprint(l.Addr().(*net.TCPAddr).Port)
}

func (r *rig) awaitPort(port string, server *apptest.Process) {
	r.T.Helper()
	r.Wait("a server on port "+port, func() bool {
		if !server.Running() {
			r.T.Fatalf("it ended: %s", server.Printed())
		}
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && conn.Close() == nil
	})
}

func (r *rig) configure(config string) {
	r.Write(".config/agentdeck/config.toml", []byte(config+"\n[bridge]\nport = 0\n"))
}

// farHost returns a second rig, which the first reaches as "build" through a real ssh and sshd.
func (r *rig) farHost() *rig {
	r.T.Helper()
	r.Need("ssh", "ssh-keygen", sshd)
	far, port := &rig{apptest.New(r.T, r.Program)}, r.freePort()
	far.configure("")
	r.Must(os.Symlink(r.Program, filepath.Join(far.Root, "bin", "agentdeck")))
	for _, key := range []string{r.Root + "/key", far.Root + "/host-key"} {
		r.RunProgram("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
	}
	hostKey, err := os.ReadFile(far.Root + "/host-key.pub")
	r.Must(err)
	fill := strings.NewReplacer("NEAR", r.Root, "FAR", far.Root, "PORT", port, "'ENV'", "'"+strings.Join(far.Env, "' '")+"'")
	for path, text := range map[string]string{
		"FAR/sshd-config": sshdConfig, "FAR/login": login, "FAR/banner": "Authorised use only.\n", "NEAR/ssh-config": sshConfig,
		"NEAR/bin/ssh": "#!/bin/sh\nexec /usr/bin/ssh -F NEAR/ssh-config \"$@\"\n",
	} {
		r.Must(os.WriteFile(fill.Replace(path), []byte(fill.Replace(text)), 0o700))
	}
	r.Must(os.WriteFile(r.Root+"/known-hosts", append([]byte("build "), hostKey...), 0o600))
	if os.Getuid() == 0 {
		r.Must(os.MkdirAll("/run/sshd", 0o755)) // root's sshd wants this empty folder
	}
	r.awaitPort(port, far.SpawnProgram(sshd, "-D", "-e", "-f", far.Root+"/sshd-config"))
	r.T.Cleanup(func() { _ = far.Command(r.Program, "quit").Run() }) // one that a link has started, if any
	r.configure("[[hosts]]\nname = 'build'\nssh = 'build'")
	return far
}

// ssh is the program that reaches the far host.
func (r *rig) ssh() string { return filepath.Join(r.Root, "bin", "ssh") }

// awaitHost waits until a host's line holds want.
func (r *rig) awaitHost(name, want string) {
	r.T.Helper()
	r.Await(name+": "+want, func(s deck.Status) bool {
		for _, h := range s.Hosts {
			if h.Name == name {
				return strings.Contains(h.String(), want)
			}
		}
		return false
	})
}
