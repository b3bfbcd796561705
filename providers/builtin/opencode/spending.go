package opencode

import (
	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// spending is tokens and their cost.
type spending struct {
	tokens session.Tokens
	cost   float64
}

func (s spending) plus(other spending) spending {
	return spending{tokens: s.tokens.Add(other.tokens), cost: s.cost + other.cost}
}

func (s spending) minus(other spending) spending {
	return spending{tokens: provider.Subtract(s.tokens, other.tokens), cost: s.cost - other.cost}
}

// columns returns where to scan a row's cost, and its input, cached and output tokens.
func (s *spending) columns() []any {
	return []any{&s.cost, &s.tokens.Input, &s.tokens.Cached, &s.tokens.Output}
}

// tokensOf reads a reply's usage, whose kinds do not overlap.
func tokensOf(usage gjson.Result) session.Tokens {
	cached := usage.Get("cache.read").Int()
	return session.Tokens{
		Input:  usage.Get("input").Int() + cached + usage.Get("cache.write").Int(),
		Cached: cached,
		Output: usage.Get("output").Int() + usage.Get("reasoning").Int(),
	}
}
