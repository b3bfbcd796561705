package mockmodel

import "encoding/json"

// anthropic is the Anthropic messages API.
type anthropic struct{}

func (anthropic) read(r request) ([]string, bool) {
	return userTexts(r.Get("messages"), "content"), r.Get("tools.#").Int() == 0
}

func (anthropic) write(w stream, r request, reply reply, pause func()) {
	if reply.side {
		reply.text = titleJSON
	}
	stop := "end_turn"
	block := JSON(`{"type":"text","text":%s}`, reply.text)
	start := JSON(`{"type":"text","text":""}`)
	delta := JSON(`{"type":"text_delta","text":%s}`, reply.text)
	if call := reply.call; call.Name != "" {
		const use = `{"type":"tool_use","id":%s,"name":%s,"input":%s}`
		stop = "tool_use"
		block = JSON(use, "toolu_"+reply.id, call.Name, call.Args)
		start = JSON(use, "toolu_"+reply.id, call.Name, struct{}{})
		delta = JSON(`{"type":"input_json_delta","partial_json":%s}`, string(call.Args))
	}
	u := reply.usage
	message := func(content []json.RawMessage, stop *string, output int64) json.RawMessage {
		return JSON(`{"id":%s,"type":"message","role":"assistant","model":%s,"content":%s,"stop_reason":%s,"usage":
			{"input_tokens":%s,"cache_creation_input_tokens":%s,"cache_read_input_tokens":%s,"output_tokens":%s}}`,
			"msg_"+reply.id, r.Get("model").Str, content, stop, u.input-u.cached-u.written, u.written, u.cached, output)
	}
	w.Header().Set("Request-Id", "req_"+reply.id)
	if !r.Get("stream").Bool() {
		pause()
		w.whole(message([]json.RawMessage{block}, &stop, u.output))
		return
	}
	// As in the real API, the first output count is a placeholder.
	w.event(JSON(`{"type":"message_start","message":%s}`, message([]json.RawMessage{}, nil, 1)))
	index := 0
	if reply.flood {
		w.event(JSON(`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`))
		reply.lead(func(text string) {
			w.event(JSON(`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":%s}}`, text))
		})
		w.event(JSON(`{"type":"content_block_stop","index":0}`))
		index++
	}
	w.event(JSON(`{"type":"content_block_start","index":%s,"content_block":%s}`, index, start))
	w.event(JSON(`{"type":"content_block_delta","index":%s,"delta":%s}`, index, delta))
	pause()
	w.event(JSON(`{"type":"content_block_stop","index":%s}`, index))
	w.event(JSON(`{"type":"message_delta","delta":{"stop_reason":%s},"usage":{"output_tokens":%s}}`, stop, u.output))
	w.event(JSON(`{"type":"message_stop"}`))
}
