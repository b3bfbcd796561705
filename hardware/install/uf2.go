package install

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/core/wake"
)

const uf2Advice = "download MicroPython's UF2 for the RP2040 Zero or the Pico from micropython.org/download, " +
	"and run `agentdeck device install --uf2 FILE`; this is needed only once"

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
		return "", fmt.Errorf("%s %w", file, err)
	}
	drives := in.bootDrives()
	if len(drives) != 1 {
		return "", fmt.Errorf("found %d RPI-RP2 drives, and need one; hold BOOT while you plug the board in, and mount its drive", len(drives))
	}
	if err := in.Confirm("Replace the program of the board at " + drives[0] + " with " + file + " and AgentDeck's firmware?"); err != nil {
		return "", err
	}
	before, err := in.Finder.Ports()
	if err != nil {
		return "", err
	}
	in.Progress("Copying " + file + " to " + drives[0])
	// The board restarts on the last block, which can fail a copy that worked.
	copyErr := os.WriteFile(filepath.Join(drives[0], "micropython.uf2"), image, 0o644)
	if errors.Is(copyErr, os.ErrPermission) {
		return "", copyErr
	}
	in.Progress("Waiting for MicroPython to start")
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
	if copyErr != nil {
		return "", copyErr
	}
	return "", fmt.Errorf("no new MicroPython port appeared; check that %s is MicroPython, then run `agentdeck device install`", file)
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
		return errors.New("is not a UF2 file")
	case word(familyAt) != rp2040:
		return errors.New("is for another chip than the RP2040")
	case int64(len(image)) < int64(word(blockCountAt))*blockSize:
		return errors.New("is cut short; download it again")
	}
	return nil
}
