package study

import (
	_ "embed" // for the template
	"fmt"
	"regexp"
	"strings"
)

//go:embed template.yaml
var template string

var nameLine = regexp.MustCompile(`(?m)^name: .*$`)

// Template returns a study file to edit, with that name: a commented example, or a
// copy of the bundled study from, if that is not empty.
func Template(name, from string) (string, error) {
	text := template
	if from != "" {
		file, err := bundled.ReadFile("bundled/" + from + ".yaml")
		if err != nil {
			return "", fmt.Errorf("no bundled study %.40q: use one of %s", from, strings.Join(Bundled(), ", "))
		}
		text = string(file)
	}
	return nameLine.ReplaceAllLiteralString(text, fmt.Sprintf("name: %q", name)), nil
}
