package chat

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Field is a part of the JSON object that a reply must be. Its kinds keep to the keywords of JSON Schema
// that OpenAI's strict mode and llama.cpp's grammars both enforce.
type Field struct {
	name   string
	schema map[string]any
}

// Sentences is a field of that many sentences or fewer. Left unbounded, a small model repeats itself until
// it is cut off, and a bound on the characters would end it in the middle of a word. The last needs no
// mark at its end, since other scripts have other marks. The first character is no space or ASCII mark,
// since a model with nothing to say writes a comma.
func Sentences(name string, most int) Field {
	const first = `[^\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]`
	const words, end = `([^.!?"\\\x00-\x1f]|[0-9]\.[0-9])+`, `(\.\.\.|[.!?])`
	pattern := fmt.Sprintf("^%s(%s%s){0,%d}%[2]s%[3]s?$", first, words, end, most-1)
	return Field{name, map[string]any{"type": "string", "pattern": pattern}}
}

// YesNo is true or false.
func YesNo(name string) Field { return Field{name, map[string]any{"type": "boolean"}} }

// Whole is a whole number in a range.
func Whole(name string, low, high int) Field {
	return Field{name, map[string]any{"type": "integer", "minimum": low, "maximum": high}}
}

// OneOf is one of the words.
func OneOf(name string, words []string) Field {
	return Field{name, map[string]any{"type": "string", "enum": words}}
}

// Among is one of the numbers, as they are written.
func Among(name string, numerals []json.Number) Field {
	return Field{name, map[string]any{"type": "number", "enum": numerals}}
}

// Share runs from 0 to 1 in hundredths. They are listed, since llama.cpp bounds only whole numbers.
func Share(name string) Field {
	numerals := []json.Number{"0.0"}
	for i := 1; i < 100; i++ {
		numerals = append(numerals, json.Number(strconv.FormatFloat(float64(i)/100, 'f', -1, 64)))
	}
	return Among(name, append(numerals, "1.0"))
}

// List makes the field a list of such values.
func (f Field) List(least, most int) Field {
	return Field{f.name, map[string]any{"type": "array", "items": f.schema, "minItems": least, "maxItems": most}}
}

// responseFormat is written by hand, since a model writes the fields in this order and a map would sort them.
func responseFormat(fields []Field) json.RawMessage {
	var names, properties []string
	for _, f := range fields {
		name, _ := json.Marshal(f.name)
		schema, _ := json.Marshal(f.schema) // it holds only text and finite numbers
		names, properties = append(names, string(name)), append(properties, fmt.Sprintf("%s:%s", name, schema))
	}
	return fmt.Appendf(nil, `{"type":"json_schema","json_schema":{"name":"reply","strict":true,"schema":`+
		`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}}}`,
		strings.Join(properties, ","), strings.Join(names, ","))
}
