package config

import (
	"os"
	"strings"

	"agentdeck/core/bom"
	"agentdeck/core/message"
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
	return trimToken(string(bom.Decode(data)), file)
}

// trimToken drops the space around a token, and refuses an empty one. source names where it came from.
func trimToken(text, source string) (string, error) {
	token := strings.TrimSpace(text)
	if token == "" {
		return "", message.New("config_token_empty", "{source} is empty", source)
	}
	return token, nil
}
