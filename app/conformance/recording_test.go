package conformance

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// A recording is a line of JSON for each change. A change of kind "moment" ends
// a frame: all that happened between two judgements, in the order for replay.
type change struct {
	Kind string `json:"kind"`
	// Name is a path below the home folder, a method, a scenario or a title.
	Name  string `json:"name,omitempty"`
	Agent int    `json:"agent,omitempty"`
	// At is in Unix milliseconds: a file's time, or the frame's end.
	At     int64            `json:"at,omitempty"`
	Params json.RawMessage  `json:"params,omitempty"`
	Data   json.RawMessage  `json:"data,omitempty"`
	Text   string           `json:"text,omitempty"`
	Paths  []string         `json:"paths,omitempty"`
	Served mockmodel.Ledger `json:"served,omitzero"`
}

// The kinds of change.
const (
	answers  = "answers"  // from now on the socket answers Name and Params with Data
	writes   = "writes"   // the file Name becomes Data or Text
	appends  = "appends"  // the log Name gains the record Data, or the line Text
	executes = "executes" // the database Name runs the statement Text
	more     = "more"     // another record, line or statement for the same file
	removes  = "removes"  // the file Name goes
	holds    = "holds"    // the agent has exactly Paths open
	notifies = "notifies" // the socket sends Data to all
	shows    = "shows"    // the agent's title is Name, and its screen Text
	served   = "served"   // the mock's ledger for the agent's conversation
	moment   = "moment"
)

func recordingPath(cli *providertest.CLI) string { return filepath.Join("testdata", cli.Name+".jsonl") }

// A recording has aliases for what differs from run to run. Those for numbers are numbers, so that it stays JSON.
const (
	rootAlias = "/RIG"
	slugAlias = "RIG-AS-SLUG"
	// The agent's number is added to these. Agent 0 stands for any other process.
	pidAlias, startAlias, portAlias, leaderAlias = 9100000, 9200000, 9300000, 9400000
)

// aliases translates between a run's values and a recording's, in one direction.
type aliases struct {
	paths   *strings.Replacer
	numbers map[string]string
}

func slug(root string) string { return strings.ReplaceAll(root[1:], "/", "-") }

func (a aliases) add(from, to int64) { a.numbers[fmt.Sprint(from)] = fmt.Sprint(to) }

var number = regexp.MustCompile(`\b\d{5,}(\b|_)`)

func (a aliases) apply(line string) string {
	return number.ReplaceAllStringFunc(a.paths.Replace(line), func(match string) string {
		n := strings.TrimSuffix(match, "_")
		if to, ok := a.numbers[n]; ok {
			return to + match[len(n):]
		}
		return match
	})
}

// clock moves recorded times to the present. It keeps their order and which
// are equal, but not their distance, so a replay never waits as the CLI did.
type clock struct {
	from, to []int64
	// wholeSeconds is set if times in seconds are all that there is to go by.
	wholeSeconds bool
}

// instant matches RFC 3339 in UTC, and Unix time in seconds or milliseconds.
var instant = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z|\b[12]\d{9}(\d{3})?\b`)

const secondsDigits = 10

func millis(text string) int64 {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t.UnixMilli()
	}
	n, _ := strconv.ParseInt(text, 10, 64) // it matched instant
	if len(text) == secondsDigits {
		return n*1000 + 999
	}
	return n
}

// advance gives each new time up to end a millisecond from now on, and returns when the last has passed.
func (c *clock) advance(frame string, end int64) {
	var fresh []int64
	for _, text := range instant.FindAllString(frame, -1) {
		t := millis(text)
		past := len(text) != secondsDigits && t <= end || c.wholeSeconds && t < end+1000
		if past && (len(c.from) == 0 || t > c.from[len(c.from)-1]) {
			fresh = append(fresh, t)
		}
	}
	slices.Sort(fresh)
	next := time.Now().UnixMilli()
	for _, t := range slices.Compact(fresh) {
		next++
		c.from, c.to = append(c.from, t), append(c.to, next)
	}
	time.Sleep(time.Until(time.UnixMilli(next + 1)))
}

// apply moves each time to where the latest known time at or before it went. One far from the recording stays.
func (c *clock) apply(line string) string {
	return instant.ReplaceAllStringFunc(line, func(text string) string {
		t := millis(text)
		i, exact := slices.BinarySearch(c.from, t)
		if !exact {
			i = max(i-1, 0)
		}
		switch {
		case len(c.from) == 0 || (time.Duration(t-c.from[i])*time.Millisecond).Abs() > 10*time.Minute:
			return text
		case strings.HasSuffix(text, "Z"):
			return time.UnixMilli(c.to[i]).UTC().Format("2006-01-02T15:04:05.000Z")
		case len(text) == secondsDigits:
			return fmt.Sprint(c.to[i] / 1000)
		}
		return fmt.Sprint(c.to[i])
	})
}
