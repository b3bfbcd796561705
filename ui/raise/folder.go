package raise

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Folder shows a folder in the system's file manager. An agent can name any path, so nothing else is ever opened.
func Folder(ctx context.Context, dir string) error {
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() || !filepath.IsAbs(dir) {
		return message.New("folder_not_there", "{dir} is not a folder here", session.PrintablePath(dir))
	}
	if runtime.GOOS == "darwin" { // where a folder can be a program, which opening it would run
		_, err := output(ctx, "open", "-R", dir)
		return err
	}
	path := "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")
	return openLink(ctx, (&url.URL{Scheme: "file", Path: path}).String())
}
