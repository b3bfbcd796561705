package config

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadToken returns the secret in a file, or if none is named, in a variable.
func ReadToken(file, variable string) (string, error) {
	if file == "" {
		return trimToken(os.Getenv(variable), "the variable "+hideVariableName(variable))
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	return trimToken(string(text), file)
}

// trimToken drops the space around a token, and refuses an empty one. source names where it came from.
func trimToken(text, source string) (string, error) {
	token := strings.TrimSpace(text)
	if token == "" {
		return "", fmt.Errorf("%s is empty", source)
	}
	return token, nil
}
