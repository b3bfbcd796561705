package config

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"

	"agentdeck/core/message"
)

//go:embed example.toml
var example []byte

// Init writes an example in which every key is commented out. It never overwrites.
func (f File) Init() error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return message.New("config_exists", "{path} already exists, and was not changed", f.Path)
	}
	if err != nil {
		return err
	}
	if _, err := file.Write(example); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}
