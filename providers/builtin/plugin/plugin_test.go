package plugin

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

func TestBundleIsOneMarkedFileWithOnlyTheScriptsExport(t *testing.T) {
	got := Bundle([]byte("import { openBridge } from \"../plugin/bridge.ts\";\r\nimport { a } from \"./a.ts\";\nexport default a;\n"),
		[]byte("export const a = 1;\n"))
	if bytes.Contains(got, []byte(`.ts";`)) || !bytes.Contains(got, []byte("\nconst a")) || bytes.Count(got, []byte("\nexport ")) != 1 || !bytes.Contains(got, []byte(provider.Mark)) {
		t.Errorf("got\n%s", got)
	}
}

func TestOnlyLiveSessionsAreFound(t *testing.T) {
	r := watchtest.New(t)
	self := fmt.Sprintf("agentdeck/%d.json", os.Getpid())
	r.Write(self, "{}")
	r.Write("agentdeck/2147483646.json", "{}")
	await := watchtest.Follow(t, func(ctx context.Context, files *tail.Watcher, found func([]provider.Found)) error {
		return Find(ctx, new(rules.Set), r.Home, files, func([]string) bool { return true }, found)
	})
	await(func(found []provider.Found) bool { return len(found) == 1 && found[0].PID == os.Getpid() })
	old := time.Now().Add(-24 * time.Hour) // from another process that had this pid
	r.Must(os.Chtimes(path(r.Home, os.Getpid(), ".json"), old, old))
	await(func(found []provider.Found) bool { return len(found) == 0 })
}

func TestOnlyARefusalOrNoConnectionLeavesTheAgentUntouched(t *testing.T) {
	t.Chdir(t.TempDir()) // for a short path
	r := watchtest.New(t)
	give := func() error { return Execute(t.Context(), provider.Agent{}, Command{Op: Send, Text: "a\nb"}) }
	if err := give(); !errors.Is(err, provider.ErrUntouched) {
		t.Errorf("with no socket: %v", err)
	}
	r.Must(os.Mkdir(folder(""), 0o700))
	listener, err := net.Listen("unix", path("", 0, ".sock"))
	r.Must(err)
	defer listener.Close()
	for answer, want := range map[string]string{"{}\n": "<nil>", `{"refused":"a dialog is open"}`: "a dialog is open", "": "did not answer"} {
		go func() {
			if conn, err := listener.Accept(); err == nil {
				defer conn.Close()
				if command, _ := bufio.NewReader(conn).ReadString('\n'); strings.Contains(command, `"text":"a\nb"`) {
					fmt.Fprint(conn, answer)
				}
			}
		}()
		if err := give(); !strings.Contains(fmt.Sprint(err), want) || errors.Is(err, provider.ErrUntouched) != strings.Contains(answer, "refused") {
			t.Errorf("answered %q: %v", answer, err)
		}
	}
}

func TestAStatusFromAnotherContainerWithTheSamePIDIsNotRead(t *testing.T) {
	r := watchtest.New(t)
	a := provider.Agent{Key: session.Key{PID: os.Getpid()}, InnerPID: 2, Home: r.Home}
	for namespace, want := range map[string]bool{"": true, proc.PIDNamespace(a.PID): true, "pid:[1]": false} {
		r.Write("agentdeck/2.json", fmt.Sprintf(`{"pidNamespace":%q}`, namespace))
		status, _ := Read[struct{}](a)
		if got := status != nil; got != want {
			t.Errorf("from %q: read is %t", namespace, got)
		}
	}
}
