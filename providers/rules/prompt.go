package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"

	"agentdeck/core/lazy"
)

// Prompt says how to type into a CLI. Without one, nothing is ever typed.
type Prompt struct {
	// Box matches the input box at the foot of the screen. Its one group is the text in it.
	Box *Pattern `toml:"box" json:"box,omitempty"`
	// Covered matches a screen on which a dialog or a menu has the keys, although the box is still there.
	Covered *Pattern `toml:"covered" json:"covered,omitempty"`
	// Ruled is set if the box's borders are lines of ─ as wide as the pane, so that a shorter one is text.
	Ruled bool `toml:"ruled" json:"ruled,omitempty"`
	// Margin matches what the box draws on each line of that text.
	Margin *Pattern `toml:"margin" json:"margin,omitempty"`
	// Placeholder matches what an empty box shows, where that is not drawn faint.
	Placeholder *Pattern `toml:"placeholder" json:"placeholder,omitempty"`
	// GreyHints is set if an empty box may suggest any prompt, in a grey in which typed text is never drawn.
	GreyHints bool `toml:"grey_hints" json:"grey_hints,omitempty"`
	// Suggestion matches what follows the box while its text is only the CLI's suggestion, where that is not drawn faint.
	Suggestion *Pattern `toml:"suggestion" json:"suggestion,omitempty"`
	// Chip matches what the box shows in place of a long paste.
	Chip *Pattern `toml:"chip" json:"chip,omitempty"`
	// Command matches text that the CLI would obey, and not take as a prompt.
	Command *Pattern `toml:"command" json:"command,omitempty"`
	// Insert and Normal match the footer, or an empty box, in those modes of vim keys. A CLI needs Insert
	// if its interrupt then only leaves the mode, and Normal if it then takes no paste.
	Insert *Pattern `toml:"insert" json:"insert,omitempty"`
	Normal *Pattern `toml:"normal" json:"normal,omitempty"`
	// Interrupt lists the keys that end a turn, by their names in tmux.
	Interrupt []string `toml:"interrupt" json:"interrupt,omitempty"`
}

// Input is an input box as it stands.
type Input struct {
	// Row is the screen's row where the box starts.
	Row   int
	Empty bool
	// Insert and Normal are set if those patterns of the [Prompt] match.
	Insert, Normal bool
	// readings are what the box may hold. Text can look like its margin, or like the footer that a tall box pushes out.
	readings []string
	// rows is how many the text takes, blank ones at its top included.
	rows int
	chip bool
}

// Read finds the input box on a screen. solid is that screen with spaces in place of its faint bytes.
func (p *Prompt) Read(screen, solid string) (in Input, found bool) {
	m := p.Box.compiled().FindStringSubmatchIndex(p.bordersOnly(screen))
	if m == nil || m[2] < 0 || matches(p.Covered, screen) {
		return in, false
	}
	start, end := m[2], m[3]
	text := p.inner(screen[start:end])
	in.Row = strings.Count(screen[:m[0]], "\n")
	in.readings = []string{text, screen[start:end], screen[start:], withoutStaleCells(text)}
	in.rows = strings.Count(strings.TrimRight(p.withoutMargin(screen[start:end]), " \n"), "\n") + 1
	if p.GreyHints { // one may complete the last word
		in.readings = append(in.readings, p.inner(solid[start:end]))
	}
	in.chip = matchesWhole(p.Chip, text)
	onlyHint := matchesWhole(p.Placeholder, text) || matches(p.Suggestion, screen[end:])
	in.Empty = !in.chip && (onlyHint || p.inner(solid[start:end]) == "")
	footer := screen[end:]
	if in.Empty {
		footer = screen[start:]
	}
	in.Insert = matches(p.Insert, footer)
	in.Normal = matches(p.Normal, footer)
	return in, true
}

// below returns what follows the text of the input box, if the screen has one. p may be nil.
func (p *Prompt) below(screen string) (footer string, found bool) {
	if p == nil {
		return "", false
	}
	m := p.Box.compiled().FindStringSubmatchIndex(screen)
	if m == nil || m[3] < 0 {
		return "", false
	}
	return screen[m[3]:], true
}

// draft returns the start of what is being typed, and whether that is in the input box.
// Where a list of completions hides the box, or p is nil, it takes the last line that looks like one for input.
func (p *Prompt) draft(capture string) (text string, boxed bool) {
	const rows = 24 // a draft that is taller is no command
	lines := strings.Split(trimScreen(capture), "\n")
	lines = lines[max(0, len(lines)-rows):]
	foot := strings.Join(lines, "\n")
	if p != nil {
		in, found := p.Read(foot, foot)
		if found && in.Empty {
			return "", true
		}
		if found {
			return in.readings[0], true
		}
	}
	for _, line := range slices.Backward(lines) {
		m := typedLine().FindStringSubmatch(line)
		if m != nil {
			return m[1], false
		}
	}
	return "", false
}

// typedLine matches a prompt's mark, and has a group for the text after it.
var typedLine = lazy.Regexp(`^[│┃ ]*(?:\w*[❯›>]|\*)[ \x{a0}]*(.*)`)

// bordersOnly returns the screen with ╌ at the start of each ruled line that is too short to be a border.
// Every byte keeps its offset. p may be nil.
func (p *Prompt) bordersOnly(screen string) string {
	if p == nil || !p.Ruled {
		return screen
	}
	lines := strings.Split(screen, "\n")
	border := 0
	for i, line := range slices.Backward(lines) {
		rest, ruled := strings.CutPrefix(line, "─")
		if !ruled {
			continue
		}
		width := ansi.StringWidth(line)
		border = cmp.Or(border, width)
		if width < border {
			lines[i] = "╌" + rest
		}
	}
	return strings.Join(lines, "\n")
}

func (p *Prompt) inner(text string) string { return strings.TrimSpace(p.withoutMargin(text)) }

func (p *Prompt) withoutMargin(text string) string {
	if p.Margin == nil {
		return text
	}
	return p.Margin.compiled().ReplaceAllString(text, "")
}

// joinedEmoji matches the second and later parts of an emoji that is made of several, and what follows on its line.
var joinedEmoji = lazy.Regexp(`((?:\x{200d}\pS[\x{fe0f}\x{1f3fb}-\x{1f3ff}]?)+)([ -~]*)`)

// withoutStaleCells drops two cells for each join in an emoji. A CLI that takes it for several, where
// the terminal draws one, leaves those cells as they were, with letters of its placeholder in them.
func withoutStaleCells(text string) string {
	return joinedEmoji().ReplaceAllStringFunc(text, func(match string) string {
		parts := joinedEmoji().FindStringSubmatch(match)
		stale := 2 * strings.Count(parts[1], "\u200d")
		return parts[1] + parts[2][min(stale, len(parts[2])):]
	})
}

// Holds reports whether the box shows a paste of text and nothing else: all of
// it, a chip, or its end once it is long enough to scroll.
func (in Input) Holds(text string) bool {
	const (
		minScrolledRows = 3
		minChipBytes    = 100 // on one line
	)
	switch {
	case in.Empty:
		return false
	case in.chip:
		return len(text) >= minChipBytes || strings.Contains(text, "\n")
	}
	want := squeeze(text)
	scrolled := in.rows >= minScrolledRows
	return slices.ContainsFunc(in.readings, func(reading string) bool {
		shown := squeeze(reading)
		return shown == want || scrolled && shown != "" && strings.HasSuffix(want, shown)
	})
}

// squeeze keeps what every CLI draws as it is: they wrap lines, and differ over emoji and accents.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r > ' ' && r <= '~' {
			return r
		}
		return -1
	}, norm.NFD.String(text))
}

// interruptKey leaves out C-j and C-m, which are Enter.
var interruptKey = lazy.Regexp(`^(Escape|C-[a-ikln-z])$`)

// InterruptKey reports whether a key, by its name in tmux, may be sent to a running agent.
func InterruptKey(key string) bool { return interruptKey().MatchString(key) }

func (p *Prompt) check() error {
	if p == nil {
		return nil
	}
	if p.Box == nil || p.Box.NumSubexp() != 1 {
		return errors.New("prompt.box must be a pattern with one group, around the text in the input box")
	}
	for _, key := range p.Interrupt {
		if !InterruptKey(key) {
			return fmt.Errorf("prompt.interrupt: %q could answer a dialog; use Escape, or a key such as C-c", key)
		}
	}
	return nil
}
