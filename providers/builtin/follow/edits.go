package follow

import (
	"slices"
	"strings"

	"agentdeck/providers/provider"
)

// Edits totals edits where a call tells what it would change, and only its result whether it did.
type Edits struct {
	provider.Edits
	planned []edit
}

type edit struct {
	call, path     string
	added, removed int
}

// Plan notes what a call changes if it succeeds. A count may be [provider.Unknown].
func (e *Edits) Plan(call, path string, added, removed int) {
	e.planned = provider.AppendRecent(e.planned, edit{call: strings.Clone(call), path: strings.Clone(path), added: added, removed: removed})
}

// Result takes the end of any call. A relative path is below dir.
func (e *Edits) Result(call, dir string, succeeded bool) {
	for i, planned := range slices.Backward(e.planned) {
		if planned.call != call {
			continue
		}
		if succeeded {
			e.Add(dir, planned.path, planned.added, planned.removed)
		}
		e.planned = slices.Delete(e.planned, i, i+1)
		return
	}
}

// Abandon forgets the calls that have no result. A later turn may use their ids again.
func (e *Edits) Abandon() { e.planned = nil }
