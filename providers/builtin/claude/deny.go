package claude

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/providers/provider"
)

// folderLimits returns the argument that gives a task the deny and ask rules of its folders, and none of their
// other settings. What asks is refused in a task. It returns none if there is no such rule.
func folderLimits(job provider.Job) []string {
	var limits struct {
		Deny []string `json:"deny,omitempty"`
		Ask  []string `json:"ask,omitempty"`
	}
	for _, file := range job.FolderFiles(".claude/settings.json", ".claude/settings.local.json") {
		limits.Deny = append(limits.Deny, rulesIn(file, "deny")...)
		limits.Ask = append(limits.Ask, rulesIn(file, "ask")...)
	}
	if limits.Deny == nil && limits.Ask == nil {
		return nil
	}
	permissions, _ := json.Marshal(limits) // strings always encode
	return []string{`--settings={"permissions":` + string(permissions) + "}"}
}

// rulesIn returns one list of rules from a folder's settings. A rule with a relative path comes twice:
// as it is, and with the whole path, since a task may work further down.
func rulesIn(file, list string) []string {
	folder := filepath.Dir(filepath.Dir(file))
	var rules []string
	for _, rule := range provider.ReadJSON(file).Get("permissions." + list).Array() {
		rules = append(rules, rule.Str, anchored(rule.Str, folder))
	}
	return slices.DeleteFunc(slices.Compact(rules), func(rule string) bool { return rule == "" })
}

// globEscapes keep a folder's name from being read as a pattern.
var globEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "*", `\*`)

// anchored returns a rule whose path starts from folder with the whole path, which begins with two slashes.
func anchored(rule, folder string) string {
	tool, path, _ := strings.Cut(rule, "(")
	takesPath := tool == "Read" || tool == "Edit" || tool == "Write"
	if !takesPath || path == "" || strings.HasPrefix(path, "//") || strings.HasPrefix(path, "~/") {
		return rule
	}
	volume := filepath.VolumeName(folder) // C: is written /c
	top := strings.ToLower(strings.TrimSuffix(volume, ":")) + filepath.ToSlash(folder[len(volume):])
	path = strings.TrimPrefix(strings.TrimPrefix(path, "./"), "/")
	return tool + "(//" + globEscapes.Replace(strings.Trim(top, "/")) + "/" + path
}
