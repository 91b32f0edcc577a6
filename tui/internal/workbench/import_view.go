package workbench

import (
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data/survey"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/yamlfile"
	"github.com/demur-lab/demur/tui/internal/theme"
)

func (t *importTab) view(width, height int) []string {
	th := t.w.theme
	stages := th.Pane("Import", "", t.stages)
	if t.stage != choosingFile || len(t.files) == 0 {
		return stages(width, height)
	}
	const above = 5
	glimpse := th.Pane("Its first rows", "", t.glimpse.lines(th, t.files[t.cursor]))
	return theme.Stack(theme.Fixed(min(len(t.files)+above, height/2), stages), theme.Growing(1, glimpse))(width, height)
}

func (t *importTab) stages(width, height int) []string {
	th := t.w.theme
	stages := []string{"1 File", "2 Map", "3 Preview"}
	heading := t.w.choices(stages, t.stage, width, func(int) tea.Cmd { return nil })
	if t.stage == choosingFile {
		return append([]string{heading, ""}, t.viewFiles(width, height-2)...)
	}
	lines := []string{heading + "  " + th.Muted.Render(survey.Abridge(plaintext.Line(t.file.String()), width-30))}
	if t.stage == previewing {
		return append(append(lines, ""), th.Scrolled(t.viewPreview(width), &t.scroll, height-2)...)
	}
	leastBelow := max(3, height/3-1)
	lines = append(lines, t.editor.view(width, height-leastBelow-2)...)
	return slices.Concat(lines, []string{th.Muted.Render(strings.Repeat("─", width))}, t.viewTrials(width))
}

func (t *importTab) viewFiles(width, height int) []string {
	if len(t.files) == 0 {
		return theme.Wrap("There is no CSV, TSV, xlsx or JSON file in this folder. Press / to type a path.", width)
	}
	row := func(i, width int) string { return survey.Abridge(plaintext.Line(t.files[i]), width) }
	files := t.w.list(len(t.files), t.cursor, row, func(i int) tea.Cmd {
		t.cursor = i
		return tea.Batch(t.loadGlimpse(), t.move("enter"))
	})
	return append([]string{"Which file holds the ratings?"}, files(width, height-1)...)
}

func (t *importTab) viewTrials(width int) []string {
	switch {
	case t.problem != nil:
		text := t.problem.Error()
		problems, inMap := errors.AsType[yamlfile.Problems](t.problem)
		if inMap && problems[0].File == survey.UnsavedMap {
			text = problems.Messages()
		}
		return t.w.theme.Warnings(width, text)
	case t.trials == nil:
		return nil
	}
	lines := t.trials.Lines()
	lines[0] = t.w.theme.Muted.Render(lines[0])
	return lines
}

func (t *importTab) viewPreview(width int) (lines []string) {
	if t.summary != nil {
		lines = []string{t.w.theme.Bold.Render("Nothing is stored yet. This is what enter would do.")}
		for _, line := range analysis.ImportLines(t.summary, nil) {
			lines = append(lines, theme.Wrap(line, width)...)
		}
		lines = append(append(lines, t.w.theme.Warnings(width, analysis.ImportWarnings(t.summary)...)...), "")
	}
	return append(lines, t.viewTrials(width)...)
}
