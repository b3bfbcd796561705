package config

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadToken returns the secret in a file, or if none is named, in a variable.
func ReadToken(file, variable string) (token string, err error) {
	token = os.Getenv(variable)
	if file != "" {
		data, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		if token, _, err = transform.String(unicode.BOMOverride(transform.Nop), string(data)); err != nil {
			return "", fmt.Errorf("%s: %w", file, err)
		}
	}
	if token = strings.TrimSpace(token); token == "" {
		return "", fmt.Errorf("%s is empty", cmp.Or(file, "the variable "+hideVariableName(variable)))
	}
	return token, nil
}
