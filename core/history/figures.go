package history

import (
	"encoding/json"
	"slices"
)

// Figures is a set of the numbers that a CLI may or may not give.
type Figures uint8

// The figures. Their values are stored.
const (
	Tokens Figures = 1 << iota
	Cost
	LinesAdded
	LinesRemoved

	allFigures = Tokens | Cost | LinesAdded | LinesRemoved
)

// figureNames are in the order of the bits, and are those of the fields in [Totals].
var figureNames = [...]string{"tokens", "cost_usd", "lines_added", "lines_removed"}

// Has reports whether any of other is in the set.
func (f Figures) Has(other Figures) bool { return f&other != 0 }

// Names lists the figures.
func (f Figures) Names() []string {
	names := []string{}
	for i, name := range figureNames {
		if f.Has(1 << i) {
			names = append(names, name)
		}
	}
	return names
}

// MarshalJSON writes a list of names.
func (f Figures) MarshalJSON() ([]byte, error) { return json.Marshal(f.Names()) }

// UnmarshalJSON skips a name that it does not know, as a later version may write.
func (f *Figures) UnmarshalJSON(data []byte) error {
	var names []string
	if err := json.Unmarshal(data, &names); err != nil {
		return err
	}
	*f = 0
	for i, name := range figureNames {
		if slices.Contains(names, name) {
			*f |= 1 << i
		}
	}
	return nil
}

// Numbers holds a value for each figure in Known. The others are zero.
type Numbers struct {
	Known  Figures `json:"known"`
	Input  int64   `json:"input"`
	Cached int64   `json:"cached"`
	Output int64   `json:"output"`
	// NanoUSD is the cost in billionths of a dollar, so that parts add up exactly.
	NanoUSD int64 `json:"nano_usd"`
	Added   int64 `json:"added"`
	Removed int64 `json:"removed"`
}

const nanosPerUSD = 1e9

// fields returns the values that make up one figure.
func (n *Numbers) fields(figure Figures) []*int64 {
	switch figure {
	case Tokens:
		return []*int64{&n.Input, &n.Cached, &n.Output}
	case Cost:
		return []*int64{&n.NanoUSD}
	case LinesAdded:
		return []*int64{&n.Added}
	default:
		return []*int64{&n.Removed}
	}
}

// raise lifts one figure to its value in latest, and adds the difference to growth. It never lowers it.
func (n *Numbers) raise(figure Figures, latest, growth *Numbers) {
	values, gains := latest.fields(figure), growth.fields(figure)
	for i, highest := range n.fields(figure) {
		if *values[i] > *highest {
			*gains[i] += *values[i] - *highest
			*highest = *values[i]
			growth.Known |= figure
		}
	}
	n.Known |= figure
}

// exceeds reports whether a figure is higher in n than in other.
func (n *Numbers) exceeds(figure Figures, other *Numbers) bool {
	return *n.fields(figure)[0] > *other.fields(figure)[0]
}
