package watchtest

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// AddRecorded seeds a fuzzer with what the real CLI wrote, in its conformance recording, to the files whose names end
// in suffix. Each write is one seed. The test must be in that CLI's package.
func AddRecorded(f *testing.F, cli, suffix string) {
	f.Helper()
	recording, err := os.ReadFile("../../../app/conformance/testdata/" + cli + ".jsonl")
	if err != nil {
		f.Fatal(err)
	}
	var seeds []string
	wanted := false
	for line := range strings.Lines(string(recording)) {
		var change struct {
			Kind, Name string
			Data       json.RawMessage
		}
		if err := json.Unmarshal([]byte(line), &change); err != nil {
			f.Fatal(err)
		}
		if change.Kind != "more" { // which goes on with the same write
			wanted = strings.HasSuffix(change.Name, suffix) && change.Data != nil
			if wanted {
				seeds = append(seeds, "")
			}
		}
		if wanted {
			seeds[len(seeds)-1] += string(change.Data) + "\n"
		}
	}
	if len(seeds) == 0 {
		f.Fatalf("the recording of %s writes no %s", cli, suffix)
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
}
