package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// fetch returns the files of an npm package, by base name.
func fetch(spec string) (map[string][]byte, error) {
	dir, err := os.MkdirTemp("", "mkglyphs")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	npm := exec.Command("npm", "pack", "--silent", "--pack-destination", dir, spec)
	npm.Stderr = os.Stderr
	name, err := npm.Output()
	if err != nil {
		return nil, fmt.Errorf("npm pack %s: %w", spec, err)
	}
	tarball, err := os.ReadFile(filepath.Join(dir, strings.TrimSpace(string(name))))
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	archive := tar.NewReader(unzipped)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(archive)
		if err != nil {
			return nil, err
		}
		files[filepath.Base(header.Name)] = data
	}
}

// inflate turns a WOFF file into the OpenType file that it wraps.
func inflate(woff []byte) ([]byte, error) {
	var header struct {
		Signature, Flavor, Length uint32
		Tables                    uint16
		_                         [30]byte
	}
	r := bytes.NewReader(woff)
	if err := binary.Read(r, binary.BigEndian, &header); err != nil {
		return nil, fmt.Errorf("read WOFF header: %w", err)
	}
	tables := make([]struct{ Tag, Offset, Stored, Length, Checksum uint32 }, header.Tables)
	if err := binary.Read(r, binary.BigEndian, tables); err != nil {
		return nil, fmt.Errorf("read WOFF directory: %w", err)
	}
	font := make([]byte, 12+16*len(tables))
	binary.BigEndian.PutUint32(font, header.Flavor)
	binary.BigEndian.PutUint16(font[4:], header.Tables)
	for i, t := range tables {
		for j, field := range []uint32{t.Tag, t.Checksum, uint32(len(font)), t.Length} {
			binary.BigEndian.PutUint32(font[12+16*i+4*j:], field)
		}
		var table io.Reader = io.NewSectionReader(r, int64(t.Offset), int64(t.Stored))
		if t.Stored < t.Length {
			inflated, err := zlib.NewReader(table)
			if err != nil {
				return nil, err
			}
			table = inflated
		}
		data, err := io.ReadAll(table)
		if err != nil {
			return nil, err
		}
		padding := make([]byte, -len(data)&3) // up to a multiple of four bytes
		font = append(font, data...)
		font = append(font, padding...)
	}
	return font, nil
}
