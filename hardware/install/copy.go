package install

import (
	"context"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"io/fs"
	"slices"
	"strconv"

	"agentdeck/core/message"
	"agentdeck/firmware"
)

const (
	loader = "main.py"
	// versioned holds the version, so it is replaced after the other modules:
	// a half-upgraded board then still says that it is old.
	versioned = "agentdeck.py"
	staging   = ".new"
	chunkSize = 336 // as base64 and with its call, fits the board's input buffer
)

var errCorrupt = message.New("board_file_corrupt", "it read back differently")

// keepLoader renames someone else's main.py to a free name, and prints that.
const keepLoader = `import os
names = os.listdir()
if 'main.py' in names:
 with open('main.py', 'rb') as f: ours = f.read(%d) == b%q
 if not ours:
  name = 'main.py.bak'
  while name in names: name += '~'
  os.rename('main.py', name)
  print(name)`

// copyFirmware writes and checks every file before it moves any into place, so
// that an interruption leaves each file whole. It returns where it kept a foreign main.py.
func copyFirmware(ctx context.Context, r *repl, progress func(message.Message)) (kept string, err error) {
	names, err := fs.Glob(firmware.Files, "agentdeck_*.py")
	if err != nil {
		return "", err
	}
	names = append(names, versioned, loader)
	for i, name := range names {
		progress(message.New("board_writing", "Writing {file} ({step}/{steps})", name, i+1, len(names)))
		data, err := firmware.Files.ReadFile(name)
		if err != nil {
			return "", err
		}
		if err := writeFile(ctx, r, name+staging, data); err != nil {
			return "", message.New("board_not_written", "write {file}: {cause}", name, err)
		}
	}
	ourLoader, err := firmware.Files.ReadFile(loader)
	if err != nil {
		return "", err
	}
	kept, err = r.exec(ctx, fmt.Sprintf(keepLoader, len(ourLoader)+1, ourLoader))
	if err != nil {
		return "", fmt.Errorf("keep the board's own %s: %w", loader, err)
	}
	for _, name := range names {
		if _, err := r.exec(ctx, fmt.Sprintf("os.rename(%q, %q)", name+staging, name)); err != nil {
			return kept, fmt.Errorf("replace %s: %w", name, err)
		}
	}
	return kept, nil
}

func writeFile(ctx context.Context, r *repl, name string, data []byte) error {
	steps := []string{fmt.Sprintf("from binascii import a2b_base64, crc32\nf = open(%q, 'wb')", name)}
	for chunk := range slices.Chunk(data, chunkSize) {
		steps = append(steps, fmt.Sprintf("_ = f.write(a2b_base64(%q))", base64.StdEncoding.EncodeToString(chunk)))
	}
	for _, step := range steps {
		if _, err := r.exec(ctx, step); err != nil {
			return err
		}
	}
	checksum, err := r.exec(ctx, fmt.Sprintf("f.close()\nwith open(%q, 'rb') as f: print(crc32(f.read()))", name))
	if err != nil {
		return err
	}
	if checksum != strconv.FormatUint(uint64(crc32.ChecksumIEEE(data)), 10) {
		return errCorrupt
	}
	return nil
}
