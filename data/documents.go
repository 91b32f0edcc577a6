package data

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/demur-lab/demur/sim"
)

// document returns the id of the JSON text, storing it if it is new.
func (t *tx) document(name, body string) int64 {
	id, known := t.documents[body]
	if !known {
		hash := fmt.Sprintf("%x", sha256.Sum256([]byte(body)))
		if !t.get("SELECT id FROM documents WHERE hash = ?", hash).into(&id) {
			id, _ = t.exec("INSERT INTO documents (hash, name, body) VALUES (?, ?, ?)", hash, name, body)
		}
		t.documents[body] = id
	}
	return id
}

// paramsID stores a parameter set in its file format, which carries its version.
func (t *tx) paramsID(params *sim.Params) int64 {
	id, known := t.documents[params]
	if !known {
		var body strings.Builder
		t.fail(params.Write(&body))
		id = t.document(params.Name, body.String())
		t.documents[params] = id
	}
	return id
}

func (t *tx) params(body string) *sim.Params {
	if t.err != nil {
		return nil
	}
	params, err := sim.ReadParams(strings.NewReader(body))
	if err != nil {
		t.fail(fmt.Errorf("a stored parameter set: %w", err))
	}
	return params
}
