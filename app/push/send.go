package push

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"time"

	"agentdeck/app/config"
	"agentdeck/core/message"
)

const (
	// sendWithin bounds a request or a command.
	sendWithin = 20 * time.Second
	// rateLimitHold is the wait after a status 429 that names none.
	rateLimitHold = 10 * time.Second
	// quotaHold is the wait after ntfy's refusal for its daily quota, and the longest that is honoured.
	quotaHold = time.Hour
	// ntfyRateLimited is ntfy's code for too many requests. Its other codes for status 429 are quotas.
	ntfyRateLimited = 42901
)

// temporaryError is a failure that a later try may mend. Nothing is sent to the target for hold.
type temporaryError struct {
	error
	hold time.Duration
}

// Test sends a push that says that it is a test.
func Test(ctx context.Context, to config.Push) error {
	return send(ctx, to, event{Event: "test", Since: time.Now(), Message: "A test from AgentDeck"})
}

// send tries once. Its errors hold no token, no path of an address and nothing that the target wrote.
func send(ctx context.Context, to config.Push, e event) error {
	ctx, cancel := context.WithTimeout(ctx, sendWithin)
	defer cancel()
	switch {
	case to.Command != nil:
		return runCommand(ctx, to.Command, e)
	case to.Webhook != "":
		return post(ctx, to, to.Webhook, e.webhookBody())
	}
	return postNtfy(ctx, to, e)
}

func runCommand(ctx context.Context, command []string, e event) error {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env = append(os.Environ(), e.environ()...)
	if err := cmd.Run(); err != nil {
		return temporaryError{error: err}
	}
	return nil
}

func postNtfy(ctx context.Context, to config.Push, e event) error {
	const normalPriority, highPriority = 3, 4
	root, err := url.Parse(to.Ntfy)
	if err != nil {
		return errBadAddress
	}
	body := ntfyMessage{Topic: path.Base(root.Path), Title: e.Message, Message: cmp.Or(e.detail(), e.Message), Priority: normalPriority}
	if e.urgent {
		body.Priority = highPriority
	}
	root.Path = strings.TrimSuffix(strings.TrimRight(root.Path, "/"), body.Topic)
	return post(ctx, to, root.String(), body)
}

var errBadAddress = message.New("push_bad_address", "its address is not a URL")

// ntfyMessage goes to a server's root, where text needs no header encoding.
type ntfyMessage struct {
	Topic    string `json:"topic"`
	Title    string `json:"title"`
	Message  string `json:"message"`
	Priority int    `json:"priority"`
}

func post(ctx context.Context, to config.Push, address string, body any) error {
	token, err := tokenOf(to)
	if err != nil {
		return message.New("push_token_unreadable", "cannot read its token: {cause}", err)
	}
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(data))
	if err != nil {
		return errBadAddress
	}
	req.Close = true
	req.Header.Set("Content-Type", "application/json")
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	// A redirect would lead to an address that nobody approved.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return temporaryError{error: errors.Unwrap(err)} // the wrapper names the URL
	}
	defer resp.Body.Close()
	return responseError(resp)
}

// responseError returns nil for a success, and otherwise says whether a later try may work.
func responseError(resp *http.Response) error {
	code := resp.StatusCode
	err := message.New("push_refused", "the server answered {status} {reason}", code, http.StatusText(code))
	switch {
	case code/100 == 2:
		return nil
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return message.New("push_check_token", "{cause}; check the token", err)
	case code == http.StatusTooManyRequests:
		return temporaryError{error: err, hold: cmp.Or(retryAfter(resp), ntfyHold(resp))}
	case code/100 == 5 || code == http.StatusRequestTimeout:
		return temporaryError{error: err, hold: retryAfter(resp)}
	}
	return message.New("push_check_address", "{cause}; check the address", err)
}

// retryAfter returns the wait that the Retry-After header asks for, or zero.
func retryAfter(resp *http.Response) (wait time.Duration) {
	header := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(header, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header); err == nil {
		wait = time.Until(at)
	}
	return min(max(wait, 0), quotaHold)
}

// ntfyHold returns how long to wait after a status 429. It reads the body, since ntfy sends no Retry-After.
func ntfyHold(resp *http.Response) time.Duration {
	var body struct{ Code int }
	if err := json.NewDecoder(io.LimitReader(resp.Body, 4<<10)).Decode(&body); err != nil {
		return rateLimitHold
	}
	overQuota := body.Code/100 == http.StatusTooManyRequests && body.Code != ntfyRateLimited
	if overQuota {
		return quotaHold
	}
	return rateLimitHold
}

// tokenOf returns the target's token, which is empty if it has none.
func tokenOf(to config.Push) (string, error) {
	if to.TokenFile.Name == "" && to.TokenEnv == "" {
		return strings.TrimSpace(to.Token), nil
	}
	return config.ReadToken(to.TokenFile.Name, to.TokenEnv)
}
