package integration

import (
	"os/exec"
	"strings"
	"testing"

	"agentdeck/app/shellinit"
)

func bashLine(program string) startupLine {
	return startupLine(shellinit.Shells()[0].Loader(program) + " " + shellMark)
}

func TestAShellFileStillParsesWithoutOurLine(t *testing.T) {
	ours := bashLine("/opt/agentdeck")
	for script, want := range map[string]string{
		"a\nOURS\nb\n":                                 "a\nb\n",
		"if a; then\n  OURS\nfi\n":                     "if a; then\n  true\nfi\n",
		"if a;then # why\n  OURS\n  # more\nfi\n":      "if a;then # why\n  true\n  # more\nfi\n",
		"if a; then\n  OURS\n  b\nfi\n":                "if a; then\n  b\nfi\n",
		"if a; then\n  OURS\n  OURS\nelse\nOURS\nfi\n": "if a; then\n  true\nelse\ntrue\nfi\n",
		"load() {\n\tOURS\n}\n":                        "load() {\n\ttrue\n}\n",
		"a &&\nOURS\nb\n":                              "a &&\ntrue\nb\n",
		"if a; then OURS\nfi\n":                        "if a; then true\nfi\n",
		"a\n# OURS\n":                                  "a\n# OURS\n",
	} {
		left, err := ours.Remove([]byte(strings.ReplaceAll(script, "OURS", string(ours))), false)
		if got := strings.ReplaceAll(string(left), string(ours), "OURS"); err != nil || got != want {
			t.Errorf("%q became %q, want %q: %v", script, got, want, err)
		}
		if sh, err := exec.LookPath("sh"); err == nil {
			if out, err := exec.Command(sh, "-n", "-c", string(left)).CombinedOutput(); err != nil {
				t.Errorf("%q: %s", left, out)
			}
		}
	}
}

func TestALineThatIsCommentedOutIsNotInstalled(t *testing.T) {
	ours := bashLine("/opt/agentdeck")
	commented := []byte("  #" + ours + "\n")
	if ours.In(commented) || ours.Current(commented) {
		t.Error("it counts as installed")
	}
	if added, _ := ours.Add(commented); string(added) != string(commented)+string(ours)+"\n" {
		t.Errorf("after setup: %q", added)
	}
}

func TestAnUpdateKeepsWhatThePersonPutBeforeOurLine(t *testing.T) {
	old, ours := bashLine("/old/agentdeck"), bashLine("/opt/agentdeck")
	if got, _ := ours.Add([]byte("  a && " + old + "\n")); string(got) != "  a && "+string(ours)+"\n" {
		t.Errorf("after the update: %q", got)
	}
}
