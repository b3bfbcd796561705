package provider

import (
	"bufio"
	"errors"
	"io"
	"iter"

	"agentdeck/providers/tail"
)

// How much [HeadAndTail] reads.
const (
	// endSize is how much it reads at each end of a file.
	endSize = 256 << 10
	// maxCountedLine is how much of a line at the start counts toward endSize, so that a pasted image does not use that up.
	maxCountedLine = endSize / 16
	// longestLine is more than a model takes in one request. A longer line is passed over.
	longestLine = 64 << 20
)

// HeadAndTail yields the whole lines near a file's start, however long, and then those near its end. Unreadable is empty.
func HeadAndTail(path string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		file, err := tail.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return
		}
		r := bufio.NewReader(file)
		var offset int64
		counted := 0
		for {
			end := info.Size() - endSize
			if counted > endSize && offset < end {
				r.Reset(io.NewSectionReader(file, end, endSize))
				_, _, _ = readLine(r) // it is cut, and a failure comes again below
				offset = end
			}
			line, size, err := readLine(r)
			if err != nil {
				return
			}
			if line != nil && !yield(line) {
				return
			}
			offset += size
			counted += int(min(size, maxCountedLine))
		}
	}
}

// readLine returns the next whole line and its size. The line is nil if it is over [longestLine].
func readLine(r *bufio.Reader) (line []byte, size int64, _ error) {
	for {
		chunk, err := r.ReadSlice('\n')
		size += int64(len(chunk))
		if size > longestLine {
			line = nil
		} else {
			line = append(line, chunk...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, size, err
		}
	}
}
