package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"agentdeck/app/config"
	"agentdeck/app/server"
)

// TokenVariable holds the token of another machine's Bridge, unless a file is named.
const TokenVariable = "AGENTDECK_TOKEN"

// ReadToken returns a Bridge's token. The file, or with none the variable, holds that machine's bridge.json or the token alone.
func ReadToken(file string) (string, error) {
	if file == "" && os.Getenv(TokenVariable) == "" {
		return "", errors.New("give the Bridge's token with --token-file, or in the variable " + TokenVariable)
	}
	text, err := config.ReadToken(file, TokenVariable)
	if err != nil {
		return "", fmt.Errorf("cannot read the token: %w", err)
	}
	var bridge server.BridgeFile
	_ = json.Unmarshal([]byte(text), &bridge) // otherwise it is the token alone
	if bridge.Token == "" {
		return text, nil
	}
	return bridge.Token, nil
}
