package settings

import (
	"strings"
	"testing"
)

func TestMergeKeepsOrderAndJoinsArrays(t *testing.T) {
	const over = `{"rules":[2],"s":{"mode":"ask"}}`
	for base, want := range map[string]string{
		"":                                      over,
		`{"z":1,"a":2}`:                         `{"z":1,"a":2,"rules":[2],"s":{"mode":"ask"}}`,
		`{"s":{"x":1,"mode":"no"},"rules":[1]}`: `{"s":{"x":1,"mode":"ask"},"rules":[1,2]}`,
		"{\"rules\": 1, // mine\n}":             over,
	} {
		if got, err := Merge(base, over); got != want || err != nil {
			t.Errorf("over %s: got %s, %v", base, got, err)
		}
	}
	for _, base := range []string{"[1]", `{"key": s3cret`} {
		if _, err := Merge(base, over); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("over %s: got %v", base, err)
		}
	}
}
