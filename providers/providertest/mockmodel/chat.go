package mockmodel

import (
	"encoding/json"
	"fmt"
	"regexp"
)

// chat is the OpenAI chat completions API.
type chat struct{}

func (chat) read(r request) ([]string, bool) {
	texts := userTexts(r.Get("messages"), "content")
	aside := len(texts) > 0 && sideQuestion.MatchString(texts[len(texts)-1])
	return texts, r.Get("tools.#").Int() == 0 || forcedTool(r) != "" || aside
}

// sideQuestion matches what a CLI adds to a copy of the whole conversation, tools and all, as to have the next prompt guessed.
var sideQuestion = regexp.MustCompile(`^(\[SUGGESTION MODE|<composer-prediction>|<title-request>|You are the component that summarizes)`)

// forcedTool returns the tool that the model must call. A CLI may ask for a title in that way.
func forcedTool(r request) string { return r.Get("tool_choice.function.name").Str }

func (chat) write(w stream, r request, reply reply, pause func()) {
	finish, message := "stop", JSON(`{"role":"assistant","content":%s}`, reply.text)
	if name := forcedTool(r); name != "" {
		reply.call = Call{Name: name, Args: JSON(`{%s:%s}`, r.Get("tools.0.function.parameters.required.0").Str, reply.text)}
	}
	if call := reply.call; call.Name != "" {
		finish, message = "tool_calls", JSON(`{"role":"assistant","content":null,"tool_calls":
			[{"index":0,"id":%s,"type":"function","function":{"name":%s,"arguments":%s}}]}`,
			"call_"+reply.id, call.Name, string(call.Args))
	}
	u := reply.usage
	used := JSON(`{"prompt_tokens":%s,"prompt_tokens_details":{"cached_tokens":%s},
		"completion_tokens":%s,"completion_tokens_details":{"reasoning_tokens":%s},"total_tokens":%s}`,
		u.input, u.cached, u.output, u.reasoning, u.input+u.output)
	completion := func(object string, choice, used json.RawMessage) json.RawMessage {
		return JSON(`{"id":%s,"object":%s,"created":1,"model":%s,"choices":[%s],"usage":%s}`,
			"chatcmpl-"+reply.id, object, r.Get("model").Str, choice, used)
	}
	if !r.Get("stream").Bool() {
		pause()
		w.whole(completion("chat.completion", JSON(`{"index":0,"message":%s,"finish_reason":%s}`, message, finish), used))
		return
	}
	send := func(delta json.RawMessage) {
		w.event(completion("chat.completion.chunk", JSON(`{"index":0,"delta":%s,"finish_reason":null}`, delta), nil))
	}
	reply.lead(func(text string) { send(JSON(`{"role":"assistant","content":%s}`, text)) })
	send(message)
	pause()
	w.event(completion("chat.completion.chunk", JSON(`{"index":0,"delta":{},"finish_reason":%s}`, finish), used))
	fmt.Fprint(w, "data: [DONE]\n\n")
}
