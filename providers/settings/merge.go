package settings

import (
	"errors"
	"strings"

	"github.com/tailscale/hujson"
)

// Merge lays one JSON object over another, which may be blank or have comments. Objects are merged, arrays
// are joined, and any other value is replaced. Members keep their order, which to some CLIs is precedence.
func Merge(base, over string) (string, error) {
	if strings.TrimSpace(base) == "" {
		return over, nil
	}
	into, err := parseObject(base)
	if err != nil {
		return "", err
	}
	from, err := parseObject(over)
	if err != nil {
		return "", err
	}
	merge(&into, from)
	into.Minimize()
	return into.String(), nil
}

// parseObject's error quotes none of the text, which may hold a key.
func parseObject(text string) (hujson.Value, error) {
	v, err := hujson.Parse([]byte(text))
	if err != nil || v.Value.Kind() != '{' {
		return v, errors.New("it is not a JSON object")
	}
	return v, nil
}

func merge(into *hujson.Value, from hujson.Value) {
	if into.Value.Kind() != from.Value.Kind() {
		into.Value = from.Value
		return
	}
	switch old := into.Value.(type) {
	case *hujson.Object:
		for _, m := range from.Value.(*hujson.Object).Members {
			same := member(into, text(&m.Name))
			if same != nil {
				merge(same, m.Value)
			} else {
				old.Members = append(old.Members, m)
			}
		}
	case *hujson.Array:
		old.Elements = append(old.Elements, from.Value.(*hujson.Array).Elements...)
	default:
		into.Value = from.Value
	}
}
