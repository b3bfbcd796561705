package git

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CopyIgnored copies the checkout's ignored files that match the patterns into the worktree. It leaves out, and
// returns, those that git would not ignore there, since they would be committed with the agent's work.
func (w Worktree) CopyIgnored(ctx context.Context, patterns []string) (leftOut []string, _ error) {
	if len(patterns) == 0 || w.repo.Checkout == "" {
		return nil, nil
	}
	checkout := w.repo.here
	checkout.dir = w.repo.Checkout
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}
	for _, pattern := range patterns {
		args = append(args, ":(glob)"+filepath.ToSlash(pattern))
	}
	paths, err := checkout.list(ctx, args...)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/") }) // a nested repository
	root, err := os.OpenRoot(w.folder)                                                               // so that no committed link leads a copy out of the worktree
	if err != nil {
		return nil, err
	}
	defer root.Close()
	ignored := w.ignoredAmong(ctx, paths)
	for _, path := range paths {
		if !ignored[path] {
			leftOut = append(leftOut, path)
			continue
		}
		if err := copyInto(root, filepath.FromSlash(path), filepath.Join(w.repo.Checkout, path)); err != nil {
			return nil, err
		}
	}
	return leftOut, ctx.Err()
}

// ignoredAmong says which of the paths git ignores.
func (r runner) ignoredAmong(ctx context.Context, paths []string) map[string]bool {
	r.input = strings.Join(paths, "\x00")
	listed, _ := r.list(ctx, "check-ignore", "-z", "--stdin") // it fails if there is none
	ignored := map[string]bool{}
	for _, path := range listed {
		ignored[path] = true
	}
	return ignored
}

// copyInto copies a file with its permissions, or a link as a link.
func copyInto(root *os.Root, name, from string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if info.Mode()&os.ModeSymlink != 0 {
		return copyLink(root, name, from)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// copyLink makes a link that leads where the one at from does. If that is out of its repository, it needs the whole path.
func copyLink(root *os.Root, name, from string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	staysInside := filepath.IsLocal(filepath.Join(filepath.Dir(name), target))
	if !filepath.IsAbs(target) && !staysInside {
		target = filepath.Join(filepath.Dir(from), target)
	}
	return root.Symlink(target, name)
}
