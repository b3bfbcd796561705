package providertest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/providertest/mockmodel"
)

// code has the quotes, tabs and line breaks that make real files slow to read as JSON.
const code = "\tif err := shop.Save(ctx, order); err != nil {\n\t\treturn fmt.Errorf(\"save order %d: %w\", order.ID, err)\n\t}\n"

// Work adds steps to a running agent's transcript, in the shapes and sizes of a real one.
// A step is a reply that says something and calls a tool, and the tool's result: in turn a read, a command and an edit.
func (s *StandIn) Work(steps int) {
	const (
		head = `{"parentUuid":"5e0f6a1c-7d52-4c1b-9a37-0b8f4e2d6c91","isSidechain":false,`
		foot = `,"uuid":"9b2d7c40-1e8a-4f63-b5d9-3a6c0e7f2148","timestamp":"NOW","userType":"external","entrypoint":"cli",` +
			`"cwd":"/home/me/shop","sessionId":"c4a81f57-2b9e-4d06-8e73-6f1d5a0b9c32","version":"2.1.358","gitBranch":"main"}` + "\n"
		reply = head + `"message":{"id":"msg_ID","type":"message","role":"assistant","model":"stand-in","content":[%s],"stop_reason":"tool_use",` +
			`"stop_sequence":null,"usage":{"input_tokens":800,"cache_creation_input_tokens":0,"cache_read_input_tokens":200,"output_tokens":50,` +
			`"service_tier":"standard"}},"requestId":"req_ID","type":"assistant"` + foot
		result = head + `"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_ID","type":"tool_result","content":%s}]},` +
			`"toolUseResult":%s` + foot
	)
	step := func(tool string, input, content, outcome []byte) string {
		said := mockmodel.JSON(`{"type":"text","text":%s}`, strings.Repeat("The order is saved before it is paid for. ", 8))
		called := fmt.Sprintf(`{"type":"tool_use","id":"toolu_ID","name":%q,"input":%s}`, tool, input)
		return fmt.Sprintf(reply+reply+result, said, called, content, outcome)
	}
	file := strings.Repeat(code, 60)
	output := strings.Repeat("ok  \tshop/orders\t0.412s\n", 40)
	path := "/home/me/shop/orders.go"
	j := mockmodel.JSON
	kinds := []string{
		step("Read", j(`{"file_path":%s}`, path), j(`%s`, file), j(`{"type":"text","file":{"filePath":%s,"content":%s}}`, path, file)),
		step("Bash", j(`{"command":"go test ./..."}`), j(`%s`, output), j(`{"stdout":%s,"stderr":"","interrupted":false}`, output)),
		step("Edit", j(`{"file_path":%s,"old_string":%s,"new_string":%s}`, path, code, code+code), j(`"The file has been updated."`),
			j(`{"filePath":%s,"oldString":%s,"newString":%s,"originalFile":%s,"structuredPatch":[{"oldStart":9,"lines":%s}]}`,
				path, code, code+code, file, strings.Split(" "+code+"+"+code+"-"+code, "\n"))),
	}
	var records bytes.Buffer
	now := time.Now().UTC().Format(timestamp)
	for range steps {
		s.replies++
		kind := strings.ReplaceAll(kinds[int(s.replies)%len(kinds)], "NOW", now)
		records.WriteString(strings.ReplaceAll(kind, "_ID", fmt.Sprintf("_%024d", s.replies)))
	}
	s.rig.Append(s.transcript(), records.Bytes())
}

// Fill adds a tool's result of each given length, and then works until the transcript has size bytes. It returns how many it has.
func (s *StandIn) Fill(size int64, results ...int) int64 {
	for _, length := range results {
		s.record("user", `"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"long","content":%s}]}`, strings.Repeat("x", length))
	}
	for {
		s.Work(300)
		info, err := os.Stat(s.Transcript())
		s.rig.Must(err)
		if info.Size() >= size {
			return info.Size()
		}
	}
}

// AddSubagents gives the agent's conversation so many subagents that have finished.
func (s *StandIn) AddSubagents(count int) {
	const answer = `{"type":"assistant","timestamp":%q,"message":{"id":"msg_%d","content":[],"stop_reason":"end_turn",` +
		`"usage":{"input_tokens":800,"cache_read_input_tokens":200,"output_tokens":50}}}` + "\n"
	folder := strings.TrimSuffix(s.transcript(), ".jsonl") + "/subagents"
	now := time.Now().UTC().Format(timestamp)
	for range count {
		s.replies++
		s.rig.Write(fmt.Sprintf("%s/agent-%d.jsonl", folder, s.replies), fmt.Appendf(nil, answer, now, s.replies))
	}
}

// Transcript is the path of the agent's transcript.
func (s *StandIn) Transcript() string { return filepath.Join(s.rig.Home, s.transcript()) }

// Tokens are what the agent's replies add up to.
func (s *StandIn) Tokens() session.Tokens {
	return session.Tokens{Input: 1000 * s.replies, Cached: 200 * s.replies, Output: 50 * s.replies}
}
