package opencode

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"

	"agentdeck/core/message"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/provider"
)

// settings repeat those of a conversation's last prompt. Without them, one
// that only plans would go on as the default agent, which may edit.
type settings struct {
	Agent string `json:"agent"`
	Model struct {
		ProviderID string `json:"providerID"`
		ModelID    string `json:"modelID"`
	} `json:"model"`
	Variant string `json:"variant,omitempty"`
}

const settingsQuery = `
SELECT data ->> 'agent', data ->> '$.model.providerID', data ->> '$.model.modelID', coalesce(data ->> '$.model.variant', data ->> 'variant', '')
FROM message WHERE session_id = ? AND data ->> 'role' = 'user' ORDER BY time_created DESC LIMIT 1`

// Send implements [provider.Channel].
func (c *cli) Send(ctx context.Context, a provider.Agent, conversation, text string) error {
	var s settings
	err := read(ctx, c.brand.databasePath(a), func(d *database) {
		d.each(settingsQuery, []any{conversation}, []any{&s.Agent, &s.Model.ProviderID, &s.Model.ModelID, &s.Variant}, nil)
	})
	if err == nil && s.Agent == "" {
		err = message.New("conversation_gone", "the conversation is gone")
	}
	if err != nil {
		return provider.Untouched(err)
	}
	type part struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	prompt := struct {
		settings
		Parts []part `json:"parts"`
	}{s, []part{{Type: "text", Text: text}}}
	return execute(ctx, a, plugin.Command{Op: plugin.Send, Conversation: conversation, Text: text, Settings: s}, "prompt_async", prompt)
}

// Interrupt implements [provider.Channel].
func (*cli) Interrupt(ctx context.Context, a provider.Agent, conversation string) error {
	return execute(ctx, a, plugin.Command{Op: plugin.Interrupt, Conversation: conversation}, "abort", struct{}{})
}

// execute carries out a command as a request to the agent's server, or if that is out of reach, through the plugin.
func execute(ctx context.Context, a provider.Agent, command plugin.Command, action string, body any) error {
	ctx, cancel := context.WithTimeout(ctx, plugin.Timeout)
	defer cancel()
	s, ok := serverOf(a)
	if !ok {
		return plugin.Execute(ctx, a, command)
	}
	current, err := s.fetchStatus(ctx)
	if err != nil {
		return plugin.Execute(ctx, a, command)
	}
	if err := current.refusal(command); err != nil {
		return provider.Untouched(err)
	}
	data, err := json.Marshal(body)
	if err != nil {
		return provider.Untouched(err)
	}
	answer, err := s.call(ctx, http.MethodPost, "/session/"+url.PathEscape(command.Conversation)+"/"+action, data)
	if err != nil {
		return err
	}
	return answer.Close()
}

// refusal says why a command does not suit the state of the process, if it does not.
func (s status) refusal(command plugin.Command) error {
	busy := slices.ContainsFunc(s.Activities, func(a activity) bool { return a.ID == command.Conversation && a.Busy })
	switch {
	case slices.ContainsFunc(s.Activities, func(a activity) bool { return len(a.Asks) > 0 }):
		return message.New("dialog_open", "a dialog is open")
	case busy && command.Op == plugin.Send:
		return message.New("turn_running", "a turn is running")
	case !busy && command.Op == plugin.Interrupt:
		return message.New("no_turn_running", "no turn is running")
	}
	return nil
}
