package analysis

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/data/survey"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/study/spec"
)

// TableFiles lists what could be imported from the current folder and then those just below it, newest first.
// It leaves out the tables of reports.
func TableFiles() (paths []string) {
	found := map[string]fs.FileInfo{}
	for _, pattern := range []string{"*", filepath.Join("*", "*")} {
		matches, _ := filepath.Glob(pattern) // the patterns are sound
		for _, path := range matches {
			if slices.Contains([]string{".csv", ".tsv", ".xlsx", ".json"}, strings.ToLower(filepath.Ext(path))) &&
				!strings.ContainsAny(path[:1]+filepath.Base(path)[:1], ".~") &&
				filepath.Base(path) != study.SchemaName && !strings.HasSuffix(filepath.Dir(path), "_files") {
				if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
					found[path], paths = info, append(paths, path)
				}
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int {
		depth := func(path string) int { return strings.Count(path, string(filepath.Separator)) }
		return cmp.Or(depth(a)-depth(b), found[b].ModTime().Compare(found[a].ModTime()))
	})
	return paths
}

// MapPath is where the workbench keeps the map of a file.
func MapPath(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + ".map.yaml" }

// FirstTrials shows how a file's first trials would be imported. The map may be nil.
func FirstTrials(path string, m *survey.Map, options data.ImportOptions, most int) (_ *document.Table, err error) {
	if m != nil {
		if m, err = m.Checked(survey.UnsavedMap); err != nil {
			return nil, err
		}
		options.Table.Expect = m.Names()
	}
	file, err := survey.Open(path, options.Table)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	entries, err := file.Entries(m, survey.Options{Unfinished: options.Unfinished}, &survey.Report{})
	if err != nil {
		return nil, err
	}
	shown := document.NewTable("participant", "trial", "condition", "answers")
	for entry, err := range entries {
		if err != nil || most <= 0 {
			return shown, err
		}
		for _, page := range entry.Pages {
			trial, condition := describeTrial(&page)
			var answers []string
			for _, answer := range page.Answers {
				answers = append(answers, survey.Abridge(answer.Item, 20)+" "+answer.Value)
			}
			shown.Add(survey.Abridge(entry.Person.ID, 12), survey.Abridge(trial, 18), condition,
				survey.Abridge(strings.Join(answers, ", "), 400))
			most--
		}
	}
	return shown, nil
}

func describeTrial(page *survey.Page) (trial, condition string) {
	t := &page.Trial
	switch {
	case page.Episode != "":
		if last := len(t.Events) - 1; last >= 0 {
			condition = t.Events[last].String()
			if last > 0 {
				condition = "... " + condition
			}
		}
		return fmt.Sprint(page.Episode, " step ", t.Step), condition
	case t.Vignette == "":
		return "(the session)", ""
	case t.NoEvent:
		return t.Vignette, spec.NoEvent
	}
	cells := map[string]string{}
	data.SetEvent(cells, t.Event, t.Untold)
	return t.Vignette, cells["event"]
}

// TryImport is a dry run with a map that has not been saved. The map may be nil.
func TryImport(
	ctx context.Context, l *lab.Lab, name, path string, m *survey.Map, options data.ImportOptions,
) (data.ImportSummary, error) {
	options.DryRun, options.Unsaved = true, m
	summary, err := l.Import(ctx, name, []string{path}, options)
	return summary, cmp.Or(err, ctx.Err())
}
