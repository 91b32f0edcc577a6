// Package provenance records the inputs of a result, and compares a stored result with a rerun.
package provenance

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
)

// Version is that of a Record.
const Version = 2

// Key is the field of a result that holds its Record.
const Key = "provenance"

// Record holds all that is needed to make a result again, and to tell whether its inputs are the same.
type Record struct {
	Version int    `json:"version"`
	Demur   string `json:"demur"`
	Command string `json:"command"`
	// Flags are those that shape the result, each as --name=value.
	Flags []string `json:"flags"`
	// Inputs holds a Hash of each, by name.
	Inputs   map[string]string `json:"inputs"`
	Settings string            `json:"settings"`
	// HeldOut lists what a scored policy was trained on, although it is held out.
	HeldOut []string `json:"trained_on_heldout,omitempty"`
}

// New returns the record of a command with those flags, which are its settings until Set adds more.
func New(command string, flags []string) *Record {
	r := &Record{
		Version: Version, Demur: Build(), Command: command, Flags: append([]string{}, flags...),
		Inputs: map[string]string{},
	}
	r.Set(r.Flags)
	return r
}

// PredatesObjectives reports whether the result is from when the benchmark's reward was the only one.
func (r *Record) PredatesObjectives() bool { return r.Version < 2 }

// PredatesSchemas reports whether the result is from when a language model always replied in free text.
func (r *Record) PredatesSchemas() bool { return r.Version < 2 }

// Set folds more settings into the hash.
func (r *Record) Set(settings any) { r.Settings = Hash([]any{r.Settings, settings}) }

// Flag notes what a policy was trained on, although it is held out.
func (r *Record) Flag(heldOut []string) {
	r.HeldOut = slices.Compact(slices.Sorted(slices.Values(append(r.HeldOut, heldOut...))))
}

// Hash is the SHA-256 of a value's JSON.
func Hash(value any) string {
	text, _ := json.Marshal(value) // inputs hold only text and finite numbers
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// String gives the start of each hash.
func (r *Record) String() string {
	text := "Hashes:"
	for _, name := range slices.Sorted(maps.Keys(r.Inputs)) {
		text += fmt.Sprintf(" %s\u00a0%.8s,", name, r.Inputs[name])
	}
	return fmt.Sprintf("%s settings\u00a0%.8s.", text, r.Settings)
}

// Attach returns the JSON object of a result, with the record as its last field.
func (r *Record) Attach(result any) (json.RawMessage, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return nil, err
	}
	text.Truncate(text.Len() - len("}\n"))
	fmt.Fprintf(&text, ",%q:", Key)
	err := encoder.Encode(r)
	return append(text.Bytes(), '}'), err
}

// Build names this program's version and commit, as far as Go recorded them.
func Build() string {
	info, _ := debug.ReadBuildInfo()
	if info == nil {
		return "development"
	}
	version := info.Main.Version
	if version == "" || version == "(devel)" {
		version = "development"
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	if commit := settings["vcs.revision"]; commit != "" {
		changes := ""
		if settings["vcs.modified"] == "true" {
			changes = ", with changes"
		}
		return fmt.Sprintf("%s (commit %.12s%s)", version, commit, changes)
	}
	return version
}
