package workbench

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/study/review"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// preview shows any vignette in any condition. It has no store to write to.
type preview struct {
	theme  *theme.Theme
	study  *study.Study
	design *review.Design
	// stories holds every scenario of every vignettes block.
	stories []study.Story
	// Each of these counts from 0.
	story, condition, cell int
	scroll                 int
	help, closed           bool
}

func (w *Screen) preview(s *study.Study) tea.Cmd {
	p := &preview{theme: w.theme, study: s, design: w.shelf.detail.design}
	if p.design == nil {
		return nil // it is still being read
	}
	for i, b := range p.design.Blocks {
		for j := range b.Scenarios {
			p.stories = append(p.stories, study.Story{Block: i, Scenario: j})
		}
	}
	if len(p.stories) == 0 {
		w.say("This study has no stories. Press ←→ for its pages.")
		return nil
	}
	w.openChild(p, w.design.open)
	return nil
}

func (p *preview) Closed() bool { return p.closed }

func (p *preview) keys() []theme.Key {
	keys := []theme.Key{{Keys: "↑↓", Short: "scenario", Long: "Choose the scenario."}}
	if len(p.design.Events(p.stories[p.story].Block)) > 1 {
		keys = append(keys,
			theme.Key{Keys: "←→", Short: "condition", Long: "Choose the danger, the response and the outcome."})
	}
	if cells, _ := p.withinCells(p.condition); len(cells)*len(p.design.Cells) > 1 {
		keys = append(keys, theme.Key{Keys: "b", Short: "by", Long: "Go to the next levels of the factors."})
	}
	return append(keys, theme.Key{Keys: "pgup pgdn", Long: "Scroll."}, theme.Key{
		Keys: "esc", Short: "close", Long: "Close the preview.",
	}, theme.Key{Keys: "?", Short: "help"})
}

// withinCells returns those that a condition is shown with.
func (p *preview) withinCells(condition int) (cells []int, names []string) {
	if cells, names = p.design.WithinCells(p.stories[p.story].Block, condition); cells == nil {
		return []int{0}, []string{"never shown"}
	}
	return cells, names
}

func (p *preview) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		p.scroll += theme.Wheel(mouse)
	}
	press, ok := msg.(tea.KeyMsg)
	if !ok {
		return nil
	}
	switch key := theme.Name(press); {
	case p.help || key == "?":
		p.help = !p.help
	case key == "esc" || key == "q":
		p.closed = true
	case key == "up" || key == "down":
		p.story = step(p.story, theme.Vertical(key), len(p.stories))
	case key == "b":
		p.cell++
	default:
		p.condition, p.scroll = p.condition+horizontal(key), p.scroll+theme.Vertical(key)/2
	}
	p.condition = step(p.condition, 0, len(p.design.Events(p.stories[p.story].Block)))
	return nil
}

// View shows the condition in hand. A large window has those that follow it too, to compare their words.
func (p *preview) View(size theme.Size) string {
	if size.TooSmall() {
		return p.theme.Enlarge(size, "Please make this window larger.")
	}
	th, width, height, block := p.theme, size.Inner(), size.Height-2, p.stories[p.story].Block
	of := plaintext.Line(" of " + p.design.Blocks[block].Name + " · nothing is stored")
	head := theme.Spread(th.Bold.Render("Preview")+th.Muted.Render(of),
		fmt.Sprintf("scenario %d of %d", p.story+1, len(p.stories)), width)
	chosen, page := p.inCondition(p.condition)
	body := theme.Draw(func(width, height int) []string {
		lines := append(theme.Each(th.Accent.Render, theme.Wrap(chosen, width)), "")
		return append(lines, th.Scrolled(page(width), &p.scroll, height-len(lines))...)
	})
	if conditions := len(p.design.Events(block)); p.help {
		body = th.Scrolling(&p.scroll, func(width int) []string { return th.KeyHelp(p.keys(), width) })
	} else if roomy(width, height) && conditions > 1 {
		const mostOthers = 2
		var others []theme.Part
		for i := range min(conditions-1, mostOthers) {
			chosen, page := p.inCondition(step(p.condition, i+1, conditions))
			others = append(others, theme.Growing(1, th.Pane(chosen, "", th.Scrolling(new(0), page))))
		}
		body = theme.Beside(theme.Growing(1, th.Pane("In hand", "", body)), theme.Growing(1, theme.Stack(others...)))
	}
	return th.Frame(size, 1, append([]string{head}, body(width, height)...), th.KeyLine(p.keys(), width))
}

// inCondition names the story in hand under a condition, and returns what lays out its page.
func (p *preview) inCondition(condition int) (chosen string, lines func(width int) []string) {
	story := p.stories[p.story]
	cells, names := p.withinCells(condition)
	between, within := p.cell%len(p.design.Cells), p.cell/len(p.design.Cells)%len(cells)
	story.Condition, story.Between, story.Within = condition, between, cells[within]
	parts := slices.DeleteFunc([]string{
		p.design.Blocks[story.Block].Scenarios[story.Scenario], p.design.Events(story.Block)[condition],
		p.design.Cells[between], names[within],
	}, func(name string) bool { return name == "" || name == "none" })
	return strings.Join(parts, " · "), func(width int) []string {
		page, err := p.study.Preview(story)
		if err != nil {
			return theme.Wrap(err.Error(), width)
		}
		page.Heading = ""
		return pageLines(p.theme, page, width)[1:]
	}
}
