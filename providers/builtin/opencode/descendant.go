package opencode

import (
	"context"
	"strings"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// Brand has the names in which a CLI that is built on OpenCode 1 differs from it.
type Brand struct {
	// Name is that of its folder of settings, and starts that of its database. In capitals, it starts its variables.
	Name string
	// HomeTitle is the pane's title with no conversation's, and TitlePrefix comes before one.
	HomeTitle, TitlePrefix string
}

var ownBrand = Brand{Name: "opencode", HomeTitle: homeTitle, TitlePrefix: titlePrefix}

func (b Brand) variable(suffix string) string { return strings.ToUpper(b.Name) + suffix }

// paneTitle returns the title that OpenCode would have set.
func (b Brand) paneTitle(title string) string {
	if title == b.HomeTitle {
		return homeTitle
	}
	if name, ok := strings.CutPrefix(title, b.TitlePrefix); ok {
		return titlePrefix + name
	}
	if setByOpenCode(title) { // left by another CLI in this pane
		return ""
	}
	return title
}

// Descendant returns the provider of a CLI that has the database, log and screens of OpenCode 1.
// Its rule file needs only what differs. It takes no tasks.
func Descendant(ruleFile []byte, b Brand) provider.Provider {
	return descendant{of: &cli{rules: rules.MustParse(ruleFile).Inherit(ownRules()), brand: b}}
}

type descendant struct{ of *cli }

func (d descendant) Rules() *rules.Set { return d.of.rules }

func (d descendant) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	return d.of.Watch(ctx, a, post)
}

// History implements [provider.Historian].
func (d descendant) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	return d.of.History(ctx, a, q)
}

// Explain implements [provider.Explainer].
func (d descendant) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	return d.of.Explain(ctx, path)
}

// Reply implements [provider.Replier].
func (d descendant) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	return d.of.Reply(ctx, a, q)
}

// Bindings implements [provider.Rebinder].
func (d descendant) Bindings(a provider.Agent) provider.Bindings { return d.of.Bindings(a) }

// Integration implements [provider.Integrator].
func (d descendant) Integration(site provider.Site) provider.Integration {
	return d.of.integration1(site)
}

// Send implements [provider.Channel].
func (d descendant) Send(ctx context.Context, a provider.Agent, conversation, text string) error {
	return d.of.Send(ctx, a, conversation, text)
}

// Interrupt implements [provider.Channel].
func (d descendant) Interrupt(ctx context.Context, a provider.Agent, conversation string) error {
	return d.of.Interrupt(ctx, a, conversation)
}
