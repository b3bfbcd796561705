package push

import (
	"slices"
	"strings"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/ui/words"
	"agentdeck/ui/zone"
)

// event is all that a push carries, which is no more than the tray shows.
type event struct {
	Event    string         `json:"event"`
	Reason   session.Reason `json:"reason,omitempty"`
	Session  string         `json:"session,omitempty"`
	Provider string         `json:"provider,omitempty"`
	Host     string         `json:"host,omitempty"`
	Title    string         `json:"title,omitempty"`
	Folder   string         `json:"folder,omitempty"`
	Tool     string         `json:"tool,omitempty"`
	Since    time.Time      `json:"since"`
	// ResetsAt is set for a stop at a limit, if the CLI tells when that resets.
	ResetsAt time.Time `json:"resets_at,omitzero"`
	// Message is a headline, such as "agent-1 needs approval".
	Message string `json:"message"`

	urgent bool
}

func eventOf(n attention.Notice, snapshot *session.Snapshot) event {
	s := snapshot.Find(n.Session)
	return event{
		Event:    n.Kind.String(),
		Reason:   s.Reason.In(n.Kind),
		Session:  s.ID,
		Provider: s.Provider,
		Host:     s.Host,
		Title:    s.Title,
		Folder:   deck.Folder(s.Dir),
		Tool:     s.Activity,
		Since:    n.Since,
		Message:  snapshot.News(s, n.Kind, zone.Now()),
		ResetsAt: snapshot.ResetOf(s),
		urgent:   n.Kind.Blocked(),
	}
}

// detail joins the title, the folder and the tool, leaving out those that are empty or repeated.
func (e event) detail() string {
	return words.Join(slices.Compact([]string{e.Title, e.Folder, e.Tool})...)
}

func (e event) environ() []string {
	return []string{
		"AGENTDECK_EVENT=" + e.Event, "AGENTDECK_SESSION=" + e.Session, "AGENTDECK_PROVIDER=" + e.Provider,
		"AGENTDECK_HOST=" + e.Host, "AGENTDECK_TITLE=" + e.Title, "AGENTDECK_FOLDER=" + e.Folder, "AGENTDECK_TOOL=" + e.Tool,
		"AGENTDECK_SINCE=" + e.Since.Format(time.RFC3339), "AGENTDECK_MESSAGE=" + e.Message, "AGENTDECK_REASON=" + string(e.Reason),
	}
}

// webhookBody is an event, with the words that chats want: Text for Slack and Mattermost, and Content for Discord.
type webhookBody struct {
	event
	Text    string `json:"text"`
	Content string `json:"content"`
	// AllowedMentions has Discord ping nobody.
	AllowedMentions struct {
		Parse [0]string `json:"parse"`
	} `json:"allowed_mentions"`
}

var (
	// defuseMarkup keeps text from ending its code span, and parts each @ from the name that it would ping.
	defuseMarkup = strings.NewReplacer("`", "'", "@", "@\u200b")
	slackEscape  = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

func (e event) webhookBody() webhookBody {
	line := e.Message
	if detail := e.detail(); detail != "" {
		line += ": `" + defuseMarkup.Replace(detail) + "`" // no chat reads markup in code
	}
	return webhookBody{event: e, Text: slackEscape.Replace(line), Content: line}
}
