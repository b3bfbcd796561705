package deck

import (
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"agentdeck/core/session"
)

// scratch holds a short text while it is built. Up to this size, Go makes a
// string of it without allocating.
type scratch [32]byte

// appendWord appends a word and a space.
func appendWord(b []byte, word string) []byte { return append(append(b, word...), ' ') }

// splitID takes "agent-2@build" apart. The host keeps its "@".
func splitID(id string) (provider, number, host string) {
	if at := strings.IndexByte(id, '@'); at >= 0 {
		id, host = id[:at], id[at:]
	}
	if dash := strings.LastIndexByte(id, '-'); dash >= 0 {
		return id[:dash], id[dash+1:], host
	}
	return id, "", host
}

// appendName spells an id as "AGENT 2@build".
func appendName(b []byte, id string) []byte {
	provider, number, host := splitID(id)
	for _, r := range provider {
		b = utf8.AppendRune(b, unicode.ToUpper(r))
	}
	return append(append(append(b, ' '), number...), host...)
}

// appendShortName spells an id as "AGT2@bu". A provider keeps its initial and its
// next and last consonants, since several share their first three letters.
func appendShortName(b []byte, id string) []byte {
	provider, number, host := splitID(id)
	consonant := func(r rune) bool { return !strings.ContainsRune("aeiou", r) }
	_, initial := utf8.DecodeRuneInString(provider)
	second := initial + strings.IndexFunc(provider[initial:], consonant)
	last := strings.LastIndexFunc(provider, consonant)
	for i, r := range provider {
		if i == 0 || i == second || i == last || len(provider) <= 3 {
			b = utf8.AppendRune(b, unicode.ToUpper(r))
		}
	}
	b = append(b, number...)
	for i, r := range host {
		if i < len("@bu") {
			b = utf8.AppendRune(b, r)
		}
	}
	return b
}

// appendCount writes n in at most five characters, rounding down: 999, 25.4k, 125k, 1.2M.
func appendCount(b []byte, n int64) []byte {
	if n < 1000 {
		return strconv.AppendInt(b, n, 10)
	}
	tenths := n / 100
	unit := 0
	for ; tenths >= 10000; unit++ {
		tenths /= 1000
	}
	b = strconv.AppendInt(b, tenths/10, 10)
	if tenths < 1000 {
		b = append(b, '.', byte('0'+tenths%10))
	}
	return append(b, "kMGTPE"[unit])
}

// appendPlace writes which of how many, as in 1/3.
func appendPlace(b []byte, nth, count int) []byte {
	b = strconv.AppendInt(b, int64(nth), 10)
	b = append(b, '/')
	return strconv.AppendInt(b, int64(count), 10)
}

func appendChanges(b []byte, ch *session.Changes) []byte {
	b = appendCount(append(b, 'F'), int64(ch.Files))
	b = appendLines(append(b, " +"...), ch.Added)
	return appendLines(append(b, " -"...), ch.Removed)
}

func appendLines(b []byte, n *int) []byte {
	if n == nil {
		return append(b, '?')
	}
	return appendCount(b, int64(*n))
}

// appendCost never shows a cost that is not zero as $0.00.
func appendCost(b []byte, usd float64) []byte {
	switch {
	case usd > 0 && usd < 0.01:
		return append(b, "<$0.01"...)
	case usd >= 1000:
		return appendCount(append(b, '$'), int64(usd))
	}
	return strconv.AppendFloat(append(b, '$'), usd, 'f', 2, 64)
}

// durationStyle is how many units a duration is written in.
type durationStyle uint8

const (
	rough   durationStyle = iota // 12m
	precise                      // 12m05s
)

var durationUnits = [...]struct {
	size   time.Duration
	letter byte
}{
	{size: 24 * time.Hour, letter: 'd'},
	{size: time.Hour, letter: 'h'},
	{size: time.Minute, letter: 'm'},
	{size: time.Second, letter: 's'},
}

// append writes d, rounded down to the unit that it returns.
func (style durationStyle) append(b []byte, d time.Duration) (_ []byte, unit time.Duration) {
	units := durationUnits[:]
	for len(units) > 1 && d < units[0].size {
		units = units[1:]
	}
	b = append(strconv.AppendInt(b, int64(d/units[0].size), 10), units[0].letter)
	if style == rough || len(units) == 1 {
		return b, units[0].size
	}
	n := byte(d % units[0].size / units[1].size)
	return append(b, '0'+n/10, '0'+n%10, units[1].letter), units[1].size
}

func appendPercent(b []byte, percent int) []byte {
	return append(strconv.AppendInt(b, int64(percent), 10), '%')
}
