package tail

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const record = `{"a":"x\\\"y\\", "b" : [1, -2.5e+3,{"c":null},[],{}, "+\n"],"d":{"e":true,"f":false},"a":""}`

func TestNoPartOfARecordIsWhole(t *testing.T) {
	for cut := 1; cut < len(record); cut++ {
		for _, line := range []string{record[:cut], record[:cut] + record, record + record[:cut]} {
			if Value(line).whole() != json.Valid([]byte(line)) {
				t.Errorf("%s is whole: %v", line, Value(line).whole())
			}
		}
	}
	if deep := `{"a":` + strings.Repeat("[", maxRecord); Value(deep).whole() {
		t.Error("a record of open brackets is whole")
	}
}

func FuzzValueAgreesWithGJSON(f *testing.F) {
	f.Add(record)
	f.Add(`{"a":[1,,2],"b"}`)
	f.Fuzz(func(t *testing.T, text string) {
		v := Value(strings.TrimSpace(text))
		got := parts(v)
		if !v.Decode().IsObject() || !json.Valid([]byte(v)) || len(v) > maxDepth {
			return
		}
		if want := gjsonParts(v.Decode()); !v.whole() || got != want {
			t.Errorf("whole: %v, with parts %s, want %s", v.whole(), got, want)
		}
	})
}

func parts(v Value) (all string) {
	for key, member := range v.Members {
		all += `"` + key + `"` + parts(member)
	}
	for item := range v.Items {
		all += parts(item)
	}
	return "(" + all + string(v) + ")"
}

func gjsonParts(r gjson.Result) (all string) {
	for key, part := range r.ForEach {
		if r.Type == gjson.JSON {
			all += key.Raw + gjsonParts(part)
		}
	}
	return "(" + all + r.Raw + ")"
}
