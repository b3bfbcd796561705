package provider

import (
	"strings"
	"testing"
)

func FuzzDiff(f *testing.F) {
	f.Add("--- a\n+++ b\n@@ -1 +1 @@\n-a\n+b\n\n")
	f.Fuzz(func(t *testing.T, diff string) {
		if added, removed := CountDiff(diff); added+removed > CountLines(diff) || added > strings.Count(diff, "\n+") {
			t.Errorf("+%d -%d", added, removed)
		}
	})
}
