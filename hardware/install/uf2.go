package install

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/wake"
	"agentdeck/hardware/usb"
)

var uf2Advice = message.Phrase("download MicroPython's UF2 for the RP2040 Zero or the Pico from micropython.org/download, " +
	"and run `agentdeck device install --uf2 FILE`; this is needed only once")

func (in Installer) bootDrives() []string {
	return slices.DeleteFunc(in.Drives(), func(drive string) bool {
		info, _ := os.ReadFile(filepath.Join(drive, "INFO_UF2.TXT"))
		return !bytes.Contains(info, []byte("Board-ID: RPI-RP2"))
	})
}

// flash copies a UF2 file to the board in BOOTSEL mode, and returns the port on which it comes back.
func (in Installer) flash(ctx context.Context, file string) (port string, err error) {
	image, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	if err := checkUF2(image); err != nil {
		return "", message.New("image_refused", "{file} {cause}", file, err)
	}
	drives := in.bootDrives()
	if len(drives) != 1 {
		return "", message.New("image_needs_one_drive",
			"found {count} RPI-RP2 drives, and need one; hold BOOT while you plug the board in, and mount its drive", len(drives))
	}
	question := message.New("image_question", "Replace the program of the board at {drive} with {file} and AgentDeck's firmware?", drives[0], file)
	if err := in.Confirm(question); err != nil {
		return "", err
	}
	before, err := in.Finder.Ports()
	if err != nil {
		return "", err
	}
	in.Progress(message.New("image_copying", "Copying {file} to {drive}", file, drives[0]))
	// The board restarts on the last block, which can fail a copy that worked.
	copyErr := writeThrough(filepath.Join(drives[0], "micropython.uf2"), image)
	if errors.Is(copyErr, os.ErrPermission) {
		return "", copyErr
	}
	in.Progress(message.New("image_waiting", "Waiting for MicroPython to start"))
	port, err = in.awaitNewPort(ctx, before)
	switch {
	case err != nil:
		return "", err
	case port != "":
		return port, nil
	case copyErr != nil:
		return "", copyErr
	}
	return "", message.New("image_no_port",
		"no new MicroPython port appeared; check that {file} is MicroPython, then run `agentdeck device install`", file)
}

// awaitNewPort returns the first port that was not there before, or "" if none comes while a board could boot.
func (in Installer) awaitNewPort(ctx context.Context, before []usb.Port) (string, error) {
	deadline := time.Now().Add(bootTime)
	for time.Now().Before(deadline) {
		ports, _ := in.Finder.Ports() // the list is unsteady while a device arrives
		for _, p := range ports {
			if !slices.Contains(before, p) {
				return p.Name, nil
			}
		}
		if err := wake.Sleep(ctx, retryEvery); err != nil {
			return "", err
		}
	}
	return "", nil
}

// writeThrough writes a file, and returns only when the drive has it. The system would otherwise
// keep it in memory for up to half a minute, and the board would not restart until then.
func writeThrough(path string, data []byte) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, writeErr := file.Write(data)
	syncErr := file.Sync()
	closeErr := file.Close()
	return cmp.Or(writeErr, syncErr, closeErr)
}

func checkUF2(image []byte) error {
	const (
		blockSize = 512
		magic     = "UF2\nWQ]\x9e"
		rp2040    = 0xe48bff56
		// The offsets of two fields in a block.
		blockCountAt = 24
		familyAt     = 28
	)
	word := func(offset int) uint32 { return binary.LittleEndian.Uint32(image[offset:]) }
	switch {
	case len(image) < blockSize || !bytes.HasPrefix(image, []byte(magic)):
		return message.New("image_not_one", "is not a UF2 file")
	case word(familyAt) != rp2040:
		return message.New("image_other_chip", "is for another chip than the RP2040")
	case int64(len(image)) < int64(word(blockCountAt))*blockSize:
		return message.New("image_cut_short", "is cut short; download it again")
	}
	return nil
}
