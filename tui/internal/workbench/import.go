package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/table"
	"github.com/demur-lab/demur/internal/kit/work"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/data/survey"
	"github.com/demur-lab/demur/internal/kit/atomicfile"
	"github.com/demur-lab/demur/internal/kit/document"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// The stages of an import.
const (
	choosingFile = iota
	editingMap
	previewing
)

const previewedTrials = 60

// importTab guides an import. It keeps its place when the user leaves and comes back.
type importTab struct {
	w     *Screen
	stage int

	files   []string
	cursor  int
	glimpse glimpse

	file    *survey.Inspection
	name    string
	options data.ImportOptions
	// editor is nil for a file that needs no map.
	editor *mapEditor
	// mapPath is where the map was read from or saved to, if anywhere.
	mapPath string

	// trials and problem are what the map makes of the first records, and summary of them all.
	trials  *document.Table
	problem error
	summary *data.ImportSummary
	scroll  int
}

func (t *importTab) title() string { return "Import" }

func (t *importTab) open() tea.Cmd {
	if t.stage == choosingFile {
		t.files, t.cursor = analysis.TableFiles(), 0
		return t.loadGlimpse()
	}
	return nil
}

func (t *importTab) actions() []theme.Action {
	if t.w.tasks[jobTask] != nil {
		return nil
	}
	back := act("esc", "back", "", func() tea.Cmd {
		t.stage--
		if t.editor == nil {
			t.stage = choosingFile
		}
		return t.open()
	})
	switch t.stage {
	case choosingFile:
		return []theme.Action{
			hint("↑↓", "choose", "Choose the file."), hint("enter", "open", "Look into it. Nothing is stored yet."),
			hint("/", "type a path", "Open a file somewhere else."),
		}
	case editingMap:
		return []theme.Action{
			hint("enter", "change", "Change the marked cell. The arrows move the mark."),
			act("v", "view", "View the whole import, and store nothing yet", t.preview),
			hint("+ -", "entry", "Add an entry for a column that the draft passed over, or remove this one."),
			hint("=", "", "Copy the marked cell to the entry below, and move there."),
			act("ctrl+s", "save", "Save the map, for demur import --map", do(func() { t.askToSave(nil) })),
			act("", "", "Name the robot's responses, if they are your own", do(t.editor.askResponses)), back,
		}
	}
	return []theme.Action{
		hint("enter", "import", "Save the map, and import the file. demur import --undo takes it back."),
		back, hint("↑↓", "scroll", "Scroll."),
		act("space", "unfinished", "Take unfinished responses too, or leave them out", func() tea.Cmd {
			t.options.Unfinished = !t.options.Unfinished
			return t.preview()
		}),
		act("", "", "Name the study that the file is imported as", do(func() {
			t.w.prompt = t.w.theme.Ask("Study:", t.name, "Several files can be imported as one study.",
				func(name string) (tea.Cmd, error) {
					t.name = cmp.Or(name, t.name)
					return t.preview(), nil
				})
		})),
	}
}

func (t *importTab) move(key string) tea.Cmd {
	switch {
	case t.w.tasks[jobTask] != nil:
		return nil
	case t.stage == choosingFile:
		return t.pressOnFiles(key)
	case t.stage == previewing:
		return t.pressOnPreview(key)
	}
	return t.editor.press(key)
}

func (t *importTab) pressOnFiles(key string) tea.Cmd {
	t.cursor = within(t.cursor+theme.Vertical(key), len(t.files))
	switch {
	case key == "enter" && len(t.files) > 0:
		return t.inspect(t.files[t.cursor], "")
	case key == "enter" || key == "/":
		t.w.prompt = t.w.theme.Ask("File:", "", "The path of a CSV, TSV, xlsx or JSON file.",
			func(path string) (tea.Cmd, error) {
				path = strings.Trim(path, `'"`) // a dragged file comes quoted
				if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
					path = home + path[1:]
				}
				if _, err := os.Stat(path); err != nil {
					return nil, errors.New("there is no such file")
				}
				return t.inspect(path, ""), nil
			})
	}
	return t.loadGlimpse()
}

func (t *importTab) inspect(path, sheet string) tea.Cmd {
	var options data.ImportOptions
	options.Table.Sheet = sheet
	return t.w.start("Reading "+path, func(ctx context.Context, _ work.Progress) (then, error) {
		file, err := lab.Inspect(ctx, path, options.Table)
		ofSheet, needsSheet := errors.AsType[*table.SheetError](err)
		switch {
		case needsSheet:
			return func() tea.Cmd {
				t.w.prompt = t.w.theme.Ask("Sheet:", "", ofSheet.Prompt(), func(sheet string) (tea.Cmd, error) {
					return t.inspect(path, sheet), nil
				})
				return nil
			}, nil
		case err != nil:
			return nil, err
		case file.Prolific:
			return nil, fmt.Errorf("this is Prolific's list of submissions: run `demur participants reconcile %s`",
				path)
		}
		m, mapPath := cmp.Or(file.Draft, &survey.Map{Format: survey.MapFormat}), ""
		if _, absent := os.Stat(analysis.MapPath(path)); absent == nil {
			mapPath = analysis.MapPath(path)
			m, err = survey.LoadMap(mapPath)
		}
		return func() tea.Cmd {
			t.file, t.name, t.options, t.mapPath, t.editor = file, lab.ImportName(path), options, mapPath, nil
			if !file.NeedsMap && mapPath == "" {
				return t.preview()
			}
			t.stage = editingMap
			t.editor = &mapEditor{w: t.w, m: m, file: file, changed: t.tryFirst, unsaved: mapPath == ""}
			return t.tryFirst()
		}, err
	})
}

// copyOfMap is for work in the background, while the user edits on.
func (t *importTab) copyOfMap() *survey.Map {
	if t.editor == nil {
		return nil
	}
	m := *t.editor.m
	m.Ratings = slices.Clone(m.Ratings)
	return &m
}

func (t *importTab) tryFirst() tea.Cmd {
	path, m, options := t.file.File, t.copyOfMap(), t.options
	return t.w.load("first trials", func(context.Context) (then, error) {
		trials, problem := analysis.FirstTrials(path, m, options, previewedTrials)
		return func() tea.Cmd {
			t.trials, t.problem = trials, problem
			return nil
		}, nil
	})
}

func (t *importTab) preview() tea.Cmd {
	name, path, m, options := t.name, t.file.File, t.copyOfMap(), t.options
	return t.w.start("Trying every row", func(ctx context.Context, _ work.Progress) (then, error) {
		summary, problem := analysis.TryImport(ctx, t.w.lab, name, path, m, options)
		return func() tea.Cmd {
			t.stage, t.summary, t.scroll = previewing, &summary, 0
			if problem != nil {
				t.summary, t.problem = nil, problem
				return nil
			}
			return t.tryFirst()
		}, ctx.Err()
	})
}

func (t *importTab) pressOnPreview(key string) tea.Cmd {
	t.scroll += theme.Vertical(key)
	switch {
	case key != "enter" || t.summary == nil:
	case t.editor != nil && t.editor.unsaved:
		t.askToSave(t.store)
	default:
		return t.store()
	}
	return nil
}

func (t *importTab) askToSave(next func() tea.Cmd) {
	hint := "The map is kept as a file, so that the import can be repeated."
	if t.mapPath != "" {
		hint = "Saving over " + t.mapPath + " loses any comments in it."
	}
	t.w.prompt = t.w.theme.Ask("Save the map as:", cmp.Or(t.mapPath, analysis.MapPath(t.file.File)), hint,
		func(path string) (tea.Cmd, error) {
			if _, absent := os.Lstat(path); absent == nil && path != t.mapPath {
				return nil, errors.New("that file is already there: choose another name")
			}
			if err := atomicfile.Write(path, func(w io.Writer) error {
				_, err := io.WriteString(w, t.editor.m.String())
				return err
			}); err != nil {
				return nil, err
			}
			t.mapPath, t.editor.unsaved = path, false
			if next != nil {
				return next(), nil
			}
			t.w.say("Saved the map as " + path + ".")
			return nil, nil
		})
}

func (t *importTab) store() tea.Cmd {
	name, path, options := t.name, t.file.File, t.options
	options.Map = t.mapPath
	args := []string{"import", path, "--study", name}
	if options.Map != "" {
		args = append(args, "--map", options.Map)
	}
	if options.Table.Sheet != "" {
		args = append(args, "--sheet", options.Table.Sheet)
	}
	if options.Unfinished {
		args = append(args, "--include", "unfinished")
	}
	t.w.repeat = t.w.command(args...)
	return t.w.start("Importing", func(ctx context.Context, _ work.Progress) (then, error) {
		summary, err := t.w.lab.Import(ctx, name, []string{path}, options)
		return func() tea.Cmd {
			t.stage, t.w.current = choosingFile, t.w.results
			next := cmp.Or(strings.Join(summary.Warnings, " "), "Press f to fit.")
			t.w.say(analysis.ImportLines(&summary, nil)[0] + " " + next)
			return t.w.choose(name, nil)
		}, err
	})
}
