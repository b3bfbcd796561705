// Package tail follows the files that agents write: [Watcher] says when they
// change, and [File] reads what was appended.
package tail

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
)

// maxRecord is the longest line that is read. A longer one is skipped without being held.
const maxRecord = 8 << 20

// Log folds the records of one file into what they say.
type Log interface {
	// Record takes one well-formed JSON object, which is valid only during the
	// call. It reports whether it knew that kind of record.
	Record(line []byte) bool
	// Reset forgets all records, because the file was truncated or replaced.
	Reset()
}

// File is a place in a file of JSON lines. It holds no descriptor between reads.
type File struct {
	Path string
	// Skipped counts the records that were cut, huge, malformed or unknown.
	Skipped int

	offset    int64
	seen      os.FileInfo
	lastBytes []byte // the bytes just before offset, which a rewrite would change
	skipping  bool   // offset is inside a line that will not be read
	partial   bool   // the log holds a preview
}

const lastBytesSize = 64

// maxBuffer is how much is read at a time. Most reads are of far less, and take only what they need.
const maxBuffer = 64 << 10

// Read gives log each whole record that is new. A half-written last line waits
// for the next call, and a file that does not exist is empty.
func (f *File) Read(ctx context.Context, log Log) error {
	if f.partial {
		f.partial = false
		log.Reset()
	}
	file, err := Open(f.Path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if f.replacedBy(file, info) {
		*f = File{Path: f.Path}
		log.Reset()
	}
	f.seen = info
	if info.Size() == f.offset {
		return nil
	}
	fresh := io.NewSectionReader(file, f.offset, info.Size()-f.offset)
	r := bufio.NewReaderSize(fresh, int(min(fresh.Size(), maxBuffer)))
	err = f.scan(ctx, file, r, log)
	f.lastBytes = f.readLastBytes(file)
	return err
}

// Unchanged reports whether the file looks as it did at the last read. That costs far less than a read.
func (f *File) Unchanged() bool {
	info, err := os.Stat(f.Path)
	if err != nil || f.seen == nil {
		return false
	}
	return os.SameFile(f.seen, info) && info.Size() == f.seen.Size() && info.ModTime().Equal(f.seen.ModTime())
}

// replacedBy reports whether an open file no longer holds what has been read.
func (f *File) replacedBy(file *os.File, info os.FileInfo) bool {
	if f.seen == nil {
		return false
	}
	return !os.SameFile(f.seen, info) || !bytes.Equal(f.lastBytes, f.readLastBytes(file))
}

func (f *File) readLastBytes(file *os.File) []byte {
	lastBytes := make([]byte, min(f.offset, lastBytesSize))
	n, _ := file.ReadAt(lastBytes, f.offset-int64(len(lastBytes))) // a short read is a truncation
	return lastBytes[:n]
}

// scan reads a line that overflows r twice, first for its length, so that it holds only what it will deliver.
func (f *File) scan(ctx context.Context, file io.ReaderAt, r *bufio.Reader, log Log) error {
	var long []byte
	size := 0 // of the line so far
	for ctx.Err() == nil {
		chunk, err := r.ReadSlice('\n')
		size += len(chunk)
		if !f.skipping && size > maxRecord {
			f.Skipped++
			f.skipping = true
		}
		switch {
		case f.skipping:
			f.offset += int64(size)
			f.skipping = err != nil
			size = 0
		case err != nil: // the line goes on, or is half written
		case size > len(chunk):
			long = slices.Grow(long[:0], size)[:size]
			_, err = file.ReadAt(long, f.offset)
			if err == nil {
				f.deliver(long, log)
			}
			size = 0
		default:
			size = 0
			f.deliver(chunk, log)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
	return ctx.Err()
}

func (f *File) deliver(line []byte, log Log) {
	f.offset += int64(len(line))
	line = bytes.TrimSpace(line)
	if len(line) > 0 && !View(line).whole() {
		f.Skipped++
		line = afterCut(line)
	}
	if len(line) > 0 && !log.Record(line) {
		f.Skipped++
	}
}

// afterCut returns the whole record, if any, that was appended to a cut one.
// An object that follows a colon, comma or bracket is only a part of the cut one.
func afterCut(line []byte) []byte {
	const attempts = 8 // each reads the rest of the line
	tried := 0
	for i := 1; i+1 < len(line) && tried < attempts; i++ {
		startsObject := line[i] == '{' && line[i+1] == '"'
		if !startsObject || bytes.ContainsAny(line[i-1:i], ":,[ ") {
			continue
		}
		tried++
		if View(line[i:]).whole() {
			return line[i:]
		}
	}
	return nil
}

// previewSize is how much of a long file's end [File.Preview] reads.
const previewSize = 512 << 10

// Follow is [File.Read] for a watcher, which should show a state at once, however long the file is.
// The first call on a long file gives log only its last records. While the file is thus [File.Partial], the
// watcher shows no totals, and calls again at once. That call resets log and reads the whole file.
func (f *File) Follow(ctx context.Context, log Log) error {
	if f.Preview(ctx, log) {
		return nil
	}
	return f.Read(ctx, log)
}

// Preview is the first step of [File.Follow]. It reports false, and reads nothing, if the file is short or was read before.
func (f *File) Preview(ctx context.Context, log Log) bool {
	if f.partial || f.seen != nil {
		return false
	}
	info, err := os.Stat(f.Path)
	if err != nil || info.Size() < 16*previewSize {
		return false
	}
	end := File{Path: f.Path, offset: info.Size() - previewSize, skipping: true}
	_ = end.Read(ctx, log) // the whole read meets the same error, and returns it
	f.partial = true
	return true
}

// Partial reports whether the log holds only the end of the file.
func (f *File) Partial() bool { return f.partial }
