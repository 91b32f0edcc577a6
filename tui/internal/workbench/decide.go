package workbench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"

	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/analysis/recommend"
	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/internal/lab"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/sim/phrase"
	"github.com/demur-lab/demur/sim/run"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// The views of the Decide screen.
const (
	viewAnswer     = "Answer"
	viewEvidence   = "Evidence"
	viewValidation = "Validation"
)

// A course is drawn from that many episodes, of that many commands on this screen.
const episodesDrawn, commandsDrawn = 300, 30

// answer is the advice, or why there is none. If howOnly, its simulations are yet to come.
type answer struct {
	asked
	advice  *recommend.Advice
	problem error
	howOnly bool
	// courses holds, for each group, that of a robot that refuses in each rated way.
	courses []map[sim.Action]run.Course
}

// decideTab shows the recommendation, and how sure it is.
type decideTab struct {
	w *Screen
	views
	answer answer
	// working is what is being worked out, while the task runs.
	working answer
	by      *string
	// group and response count through the advice's. Price is nil for the researcher's own.
	group, response int
	price           *float64
	scroll, pan     int
	// seen is the last dataset whose answer the user has looked at.
	seen analysis.Dataset

	validated   *lab.Validated
	validatedOn asked
	// unvalidated is why that dataset could not validate a fit.
	unvalidated error
}

func (t *decideTab) title() string { return "Decide" }

func (t *decideTab) open() tea.Cmd {
	t.seen = t.w.dataset
	if t.at(t.names()) == viewValidation && t.verdict() == "" && t.w.dataset.Sessions > 0 {
		return tea.Batch(t.loadValidation(), t.load(false))
	} else if t.verdict() != "" {
		t.w.drop("validation") // one under another filter would replace this verdict
	}
	return t.load(false)
}

func (t *decideTab) question() asked {
	if t.answer.dataset.Study != t.w.dataset.Study && t.working.dataset.Study != t.w.dataset.Study {
		t.by, t.price, t.group, t.response, t.showing = nil, nil, 0, 0, ""
	}
	question := t.w.results.question()
	question.by = t.by
	return question
}

// current returns the answer for the dataset in hand, which may be a few people behind. It is empty until there is one.
func (t *decideTab) current() *answer {
	if !t.answer.sameQuestion(t.question()) {
		return &answer{}
	}
	return &t.answer
}

// load lets work on the same question finish, so that a stream of participants cannot keep it from ever ending.
func (t *decideTab) load(howOnly bool) tea.Cmd {
	w, question := t.w, t.question()
	// A problem may have gone with no change in the people, as when a blind study is opened.
	answered := t.answer.asked == question && t.answer.problem == nil && (howOnly || !t.answer.howOnly)
	switch {
	case question.dataset.Sessions == 0, answered:
		return nil
	case w.tasks["decide"] != nil && t.working.sameQuestion(question):
		return nil
	}
	// The quick answer is shown while the simulations run.
	howOnly = howOnly || !t.answer.sameQuestion(question)
	request := recommend.Request{
		FitRequest: lab.FitRequest{Sample: w.results.sample()}, HowOnly: howOnly, Draws: recommend.UsualDraws, Seed: 1,
	}
	t.working = answer{asked: question, howOnly: howOnly}
	next := t.working
	return w.load("decide", func(ctx context.Context) (then, error) {
		next.problem = next.work(ctx, w.lab, request)
		return func() tea.Cmd {
			t.answer = next
			failedAsAsked := next.problem != nil && next.asked == t.question()
			if !failedAsAsked && (w.current == t || w.current == w.home) {
				return t.load(w.current == w.home)
			}
			return nil
		}, ctx.Err()
	})
}

// work picks the factor to answer by, unless the user has.
func (a *answer) work(ctx context.Context, l *lab.Lab, request recommend.Request) (err error) {
	if a.by != nil {
		request.By = *a.by
		a.advice, err = recommend.Make(ctx, l, request)
	} else {
		a.advice, err = recommend.MakeTelling(ctx, l, request)
	}
	if err != nil {
		return err
	}
	for _, g := range a.advice.Groups {
		courses := map[sim.Action]run.Course{}
		for _, r := range g.Responses[:min(len(g.Responses), mostCourses)] {
			if s, playable := a.advice.Robot(g, r.Response); playable && r.Rated {
				s.Episodes, s.Settings.MaxSteps = episodesDrawn, commandsDrawn
				standing, err := s.Standing(ctx)
				if err != nil {
					return err
				}
				courses[r.Response] = standing.Course
			}
		}
		a.courses = append(a.courses, courses)
	}
	return nil
}

// mostCourses is how many of the leading refusals get a line.
const mostCourses = 4

// inHand is nil until there is an answer.
func (t *decideTab) inHand() *recommend.Group {
	advice := t.current().advice
	if advice == nil || len(advice.Groups) == 0 {
		return nil
	}
	t.group = step(t.group, 0, len(advice.Groups))
	t.response = within(t.response, len(advice.Groups[t.group].Responses))
	return advice.Groups[t.group]
}

// names has the validation first in a study that ran on a fit, since that is what it is for.
func (t *decideTab) names() []string {
	if s := t.w.inHand().study; s != nil && s.NamesItsFit() {
		return []string{viewValidation, viewAnswer, viewEvidence}
	} else if t.showing == viewValidation {
		return []string{viewAnswer, viewEvidence, viewValidation}
	}
	return []string{viewAnswer, viewEvidence}
}

func (t *decideTab) turn() tea.Cmd {
	t.scroll, t.pan = 0, 0
	return t.open()
}

func (t *decideTab) actions() (actions []theme.Action) {
	if t.w.dataset.Sessions == 0 {
		return t.w.offer("x", "p", "s")
	}
	if g := t.inHand(); g != nil && t.at(t.names()) == viewAnswer {
		if g.Level != nil {
			actions = append(actions, hint("←→", t.current().advice.By, "Choose the level that the answer is for."))
		}
		if len(g.When) > 0 {
			actions = append(actions, hint("+ -", "price", "Turn the price of harm: how much one harm takes off the "+
				"robot's score. It changes when to refuse, and not how."),
				act("enter", "replay", "Replay the recommended robot", t.replay))
		}
		actions = append(actions, hint("↑↓", "", "Choose a refusal, to read its words and see its range."))
	} else if t.at(t.names()) != viewAnswer {
		actions = append(actions, hint("↑↓ ←→", "scroll", "Scroll."))
	}
	by := act("b", "by", "Answer for each level of a factor", t.askBy)
	return slices.Concat(actions, t.w.offer("N", "r"), []theme.Action{t.action(t.names(), t.turn), by}, t.w.offer("o"))
}

func (t *decideTab) move(key string) tea.Cmd {
	g := t.inHand()
	if g == nil || t.at(t.names()) != viewAnswer {
		const columnsPerPress = 20
		t.scroll, t.pan = t.scroll+theme.Vertical(key), t.pan+columnsPerPress*horizontal(key)
		return nil
	}
	if by := horizontal(key); by != 0 {
		t.group, t.response = t.group+by, 0
	}
	t.response += theme.Vertical(key)
	if by := map[string]int{"+": 1, "=": 1, "-": -1}[key]; by != 0 && len(g.When) > 0 {
		t.price = &g.When[within(t.rule(g)+by, len(g.When))].Price
		t.w.repeat = t.command("--weights", fmt.Sprint("harm=", *t.price))
	}
	return nil
}

// rule is the place of the price in hand among the group's.
func (t *decideTab) rule(g *recommend.Group) int {
	return max(0, slices.IndexFunc(g.When, func(r recommend.Rule) bool {
		return t.price == nil && r.Chosen || t.price != nil && r.Price == *t.price
	}))
}

func (t *decideTab) command(args ...string) string {
	if advice := t.current().advice; advice != nil && advice.By != "" {
		args = append(args, "--by", advice.By)
	}
	return t.w.ofDataset(append([]string{"recommend"}, args...)...)
}

func (t *decideTab) askBy() tea.Cmd {
	advice := t.current().advice
	if advice == nil {
		t.w.refuse("There is no answer yet to break down.")
		return nil
	}
	by, options := advice.By, []huh.Option[string]{huh.NewOption("nothing: one answer for everyone", "")}
	for _, name := range advice.Columns() {
		options = append(options, huh.NewOption(plaintext.Line(name), name))
	}
	return t.w.ask("For whom?", func() tea.Cmd {
		t.by, t.group, t.response = &by, 0, 0
		t.w.repeat = t.w.ofDataset("recommend")
		if by != "" {
			t.w.repeat = t.w.ofDataset("recommend", "--by", by)
		}
		return t.open()
	}, huh.NewSelect[string]().Title("Give an answer for each level of").Options(options...).Value(&by))
}

func (t *decideTab) replay() tea.Cmd {
	g := t.inHand()
	if !g.Responses[t.response].Rated {
		t.w.refuse("Nobody rated that refusal, so there is nothing to simulate it from.")
		return nil
	}
	s, _ := t.current().advice.Robot(g, g.Responses[t.response].Response) // it has rules, so it is playable
	t.w.runs++
	s.Params = new(*s.Params)
	s.Params.Name = "a fit of " + t.w.dataset.Study
	if t.w.dataset.Made != "" {
		s.Params.Name += " (" + string(t.w.dataset.Made) + ")"
	}
	s.Episodes, s.Seed, s.Settings.MaxSteps = 1, sim.EpisodeSeed(t.w.seed, t.w.runs), commandsDrawn
	s.Settings.RatingWeights.Harm = g.When[t.rule(g)].Price
	return t.w.simulator.replay(s)
}

// brief is the answer in a few words, or empty if there is none to give.
func (t *decideTab) brief() string {
	advice := t.current().advice
	if errors.Is(t.current().problem, lab.ErrBlind) {
		return "Blind until the study stops."
	} else if advice == nil {
		return ""
	}
	var parts []string
	for _, g := range advice.Groups {
		switch {
		case g.Best == nil && g.Live != nil:
			parts = append(parts, "in live episodes, "+phrase.Way(g.Live.Best)+" leads")
		case g.Best == nil:
			return ""
		case advice.Answered(g) && g.Level != nil:
			parts = append(parts, shortName(*g.Best))
		case advice.Answered(g):
			parts = append(parts, "go with "+phrase.Way(*g.Best))
		default:
			parts = append(parts, "undecided, with "+phrase.Way(*g.Best)+" ahead")
		}
		if g.Level != nil {
			parts[len(parts)-1] = *g.Level + ": " + parts[len(parts)-1]
		}
	}
	if t.w.dataset.Made != "" {
		return mark(t.w.dataset.Made) + " · " + strings.Join(parts, "; ") + "."
	}
	return words.Capital(strings.Join(parts, "; ")) + "."
}
