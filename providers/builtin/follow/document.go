package follow

import (
	"os"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/providers/tail"
)

// Document is a JSON file that a CLI writes anew each time. It holds the last whole version.
type Document struct {
	Path string
	gjson.Result

	seen os.FileInfo
}

// Read reports whether there is a new version. A file that is missing or half written is none.
func (d *Document) Read() bool {
	info, err := os.Stat(d.Path)
	if err != nil || d.seen != nil && os.SameFile(info, d.seen) && info.Size() == d.seen.Size() && info.ModTime().Equal(d.Modified()) {
		return false
	}
	data, err := tail.ReadFile(d.Path)
	if err != nil || !gjson.ValidBytes(data) {
		return false
	}
	d.seen = info
	d.Result = gjson.ParseBytes(data)
	return true
}

// Modified returns when the version was written, or zero if there is none.
func (d *Document) Modified() time.Time {
	if d.seen == nil {
		return time.Time{}
	}
	return d.seen.ModTime()
}
