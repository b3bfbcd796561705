package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAFileIsReplacedThoughItIsBeingRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := WriteJSON(path, 1); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	time.AfterFunc(50*time.Millisecond, func() { reader.Close() })
	if err := WriteJSON(path, 2); err != nil {
		t.Error(err)
	}
}
