package session

// Gap is a source of evidence that a live session should have, and lacks.
type Gap struct {
	Session string `json:"session"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}
