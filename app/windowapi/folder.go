package windowapi

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/protocol/local"
)

// ListFolder implements [Machine].
func (r *Real) ListFolder(_ context.Context, q local.FolderQuery) (local.Folder, error) {
	folder := local.Folder{Path: nearestFolder(q.Path, r.Paths.Home)}
	entries, err := os.ReadDir(folder.Path)
	if err != nil {
		return folder, message.New("folder_unreadable", "cannot read the folder: {cause}", err)
	}
	for _, entry := range entries {
		leadsOn := entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && isFolder(filepath.Join(folder.Path, entry.Name()))
		wanted := q.Suffix != "" && strings.HasSuffix(strings.ToLower(entry.Name()), q.Suffix)
		if leadsOn || wanted {
			folder.Entries = append(folder.Entries, local.Entry{Name: entry.Name(), File: !leadsOn})
		}
	}
	slices.SortFunc(folder.Entries, func(a, b local.Entry) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return folder, nil
}

// nearestFolder returns path, or the nearest folder above it that exists. For no whole path, it is home.
func nearestFolder(path, home string) string {
	if !filepath.IsAbs(path) {
		return home
	}
	path = filepath.Clean(path)
	for !isFolder(path) && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	return path
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
