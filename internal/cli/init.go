package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/demur-lab/demur/internal/atomicfile"
	"github.com/demur-lab/demur/internal/spec"
	"github.com/demur-lab/demur/study"
)

const schemaName = "study.schema.json"

func (a *app) initCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Write a study file to edit",
		Long: "Write DIR/study.yaml, a commented study to edit, and a JSON Schema beside it that gives\n" +
			"editors completion and help. The study is named after the folder.",
		Example: "  demur init my-study\n  demur init my-study --from refusal",
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.initStudy(args[0], from) },
	}
	choiceFlag(cmd, &from, "from", "start from a bundled study", study.Bundled()...)
	return cmd
}

var notInAName = regexp.MustCompile(`[^\pL\pN_-]+`)

func (a *app) initStudy(dir, from string) error {
	path, schemaPath := filepath.Join(dir, "study.yaml"), filepath.Join(dir, schemaName)
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists, and is left as it is: choose another folder", path)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%.60s", cmp.Or(strings.Trim(notInAName.ReplaceAllString(filepath.Base(absolute), "-"), "-_"), "study"))
	text, err := study.Template(name, from)
	if err != nil {
		return err
	}
	schema, err := spec.Schema()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("cannot create the folder: %w", err)
	}
	// The study goes last, so that a failed attempt can be repeated.
	for _, file := range [][2]string{{schemaPath, string(schema)}, {path, "# yaml-language-server: $schema=" + schemaName + "\n" + text}} {
		if err := atomicfile.Write(file[0], func(w io.Writer) error {
			_, err := io.WriteString(w, file[1])
			return err
		}); err != nil {
			return err
		}
	}
	if a.json {
		return a.printJSON(map[string]any{"name": name, "study": path, "schema": schemaPath})
	}
	a.printf("Wrote %s, and its schema for editors.\nEdit it, then: %s\n", path, a.command("check", dir))
	return nil
}
