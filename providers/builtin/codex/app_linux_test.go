package codex

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
)

// serverOf starts a process that passes for an app's server, as one that began at some time.
func (f *fixture) serverOf(originator string, started time.Time) proc.Process {
	cmd := exec.Command("cat")
	cmd.Env = []string{originatorVariable + "=" + originator}
	_, err := cmd.StdinPipe()
	f.Must(err)
	f.Must(cmd.Start())
	f.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	testwait.Eventually(func() bool { return appOfServer(cmd.Process.Pid) != "" })
	return proc.Process{PID: cmd.Process.Pid, Started: started}
}

func TestWhereLocksHaveNoKnownHolderAThreadGoesToTheNewestServerOfItsApp(t *testing.T) {
	f := newEmbedded(t)
	locked := time.Now()
	want := f.serverOf("codex_vscode", locked.Add(-time.Minute))
	servers := []proc.Process{
		f.serverOf("codex_vscode", locked.Add(-time.Hour)),
		want,
		f.serverOf("Codex Desktop", locked.Add(-time.Second)),
		f.serverOf("codex_vscode", locked.Add(time.Minute)), // to it, the lock is a killed server's
	}
	load := func(originator string) string {
		f.id = uuid(f.Tick())
		f.write(meta(f.id, `,"originator":"`+originator+`"`))
		lock := filepath.Join("thread-writer-locks", f.id+".lock")
		f.Write(lock, "")
		f.Must(os.Chtimes(filepath.Join(f.Home, lock), locked, locked))
		return f.id
	}
	inEditor := load("codex_vscode")
	load("codex-tui")

	apps := appThreads{home: home(f.Home), served: map[string]session.Key{}}
	apps.guessServers(apps.home.loadedThreads(), servers)
	if len(apps.served) != 1 || apps.served[inEditor] != want.Key() {
		t.Errorf("got %v, want only %s with pid %d", apps.served, inEditor, want.PID)
	}
}
