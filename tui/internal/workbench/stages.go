package workbench

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/analysis"
	"github.com/demur-lab/demur/internal/analysis/recommend"
	"github.com/demur-lab/demur/internal/kit/words"
	"github.com/demur-lab/demur/tui/internal/theme"
)

// stage is one step of a study's loop.
type stage struct {
	name, text string
	// A stage that falls short may be done with, but is not ticked.
	done, fallsShort bool
	// next is what enter does while this is the first stage that is not done.
	next theme.Action
}

// The stages, in order.
const (
	designStage = iota
	sizeStage
	lockStage
	collectStage
	decideStage
	confirmStage
)

func unbegun() []stage {
	return []stage{
		{name: "Design", text: "Write the stories and the questions, from a template."},
		{name: "Size", text: "Find how many people it needs, and try it on simulated ones."},
		{name: "Lock", text: "Freeze it, and write its preregistration."},
		{name: "Collect", text: "Serve it to participants, in a browser or a terminal."},
		{name: "Decide", text: "See which refusal is best, for whom, and how sure that is."},
		{name: "Confirm", text: "Try the recommended robot on new people."},
	}
}

// firstOpen is past the last stage once all are done.
func firstOpen(stages []stage) int {
	if at := slices.IndexFunc(stages, func(s stage) bool { return !s.done }); at >= 0 {
		return at
	}
	return len(stages)
}

func (w *Screen) nextStep() theme.Action {
	stages := w.stages()
	if at := firstOpen(stages); at < len(stages) {
		return stages[at].next
	}
	return w.offer("r")[0]
}

func (w *Screen) goTo(t tab, label string) theme.Action {
	return act("", label, "", func() tea.Cmd { return w.show(t) })
}

// stages says where the study in hand stands.
func (w *Screen) stages() []stage {
	stages, e, d := unbegun(), w.inHand(), &w.shelf.detail
	stages[designStage].next = w.offer("e")[0]
	switch {
	case e.problem != nil:
		stages[designStage].text = "The file has mistakes, which the Design screen lists."
		return stages
	case e.study == nil && w.shelf.loaded:
		for i := range decideStage {
			stages[i].text, stages[i].done = "Done elsewhere.", true
		}
		stages[collectStage].text = words.Count(w.dataset.Sessions, "session") + ", imported."
	case d.people == nil:
		stages[designStage].text, stages[designStage].next = "Reading…", w.goTo(w.design, "design")
		return stages
	default:
		stages[designStage].text, stages[designStage].done = words.Capital(d.design.Length())+".", true
		w.sizeAndLock(&stages[sizeStage], &stages[lockStage])
		w.collection(&stages[collectStage])
	}
	w.answerAndConfirm(&stages[decideStage], &stages[confirmStage])
	if !stages[collectStage].done {
		// An answer from part of the sample settles nothing.
		for i := decideStage; i <= confirmStage; i++ {
			stages[i].done = false
		}
	}
	return stages
}

func (w *Screen) sizeAndLock(size, lock *stage) {
	d, s := &w.shelf.detail, w.inHand().study
	piloted := len(w.shelf.datasetsOf(s.Name())) > 1
	size.next, lock.next = w.offer("z")[0], w.offer("L")[0]
	size.done = d.version.LastLocked > 0 || d.version.Locked || d.people.Enrolled > 0
	if target := w.target(); size.done && target > 0 {
		size.text = "It asks for " + words.Count(target, "participant") + "."
		if s.Rule() != nil {
			size.text = "It stops by its rule, or at " + words.Count(target, "participant") + "."
		}
	} else if size.done {
		size.text, size.fallsShort = "It has no target, so it never closes by itself.", true
	}
	if sized := w.design.sizedFor(d.hash); sized != nil {
		size.text, size.next, size.done = sized.finding, w.offer("p")[0], size.done || piloted
		size.fallsShort = sized.outOfReach() || w.target() == 0
		if w.target() == 0 && !sized.outOfReach() {
			size.text = "The file has no target. " + size.text
		}
	}
	switch v := d.version; {
	case v.Locked:
		lock.text, lock.done = fmt.Sprintf("Version %d is locked.", v.Version), true
	case v.LastLocked > 0:
		lock.text = fmt.Sprintf("The file differs from locked version %d, in %s.", v.LastLocked, words.And(v.Changed))
	case d.people.Enrolled > 0:
		lock.text, lock.done, lock.fallsShort = "Not locked, and people have begun.", true, true
	}
}

// target is the number of usable sessions that the study in hand asks for, or 0.
func (w *Screen) target() int {
	if rule := w.inHand().study.Rule(); rule != nil {
		return rule.AtMost
	}
	return w.shelf.detail.design.PerCell * len(w.shelf.detail.design.Cells)
}

func (w *Screen) collection(collect *stage) {
	people, sessions := w.shelf.detail.people, w.shelf.detail.sessions
	served := len(people.Door.Addresses) > 0
	collect.next = w.offer("s")[0]
	if served || w.server != nil {
		collect.next = w.goTo(w.collect, "follow")
	}
	switch {
	case people.Enrolled > 0 || served:
		collect.text = w.collected(people)
		// With no target, or a door that was shut, it is over when the researcher says so.
		ended := !served && w.target() == 0 || people.Door.Gate == data.GateClosed
		collect.done = people.Closed || ended && people.Usable > 0
	case sessions.Closed && w.inHand().file == "":
		collect.text, collect.done = "Nobody real. "+words.Count(sessions.Usable, "SIMULATED participant")+".", true
	}
}

// collected counts the usable sessions against the target.
func (w *Screen) collected(status *analysis.StudyStatus) string {
	text := words.Count(status.Usable, "usable session")
	if target := w.target(); target > 0 && status.Adaptive != nil {
		text += fmt.Sprint(", of at most ", target)
	} else if target > 0 {
		text = fmt.Sprintf("%d of %s", status.Usable, words.Count(target, "usable session"))
	}
	if status.Active > 0 {
		text += fmt.Sprintf(", and %d under way", status.Active)
	}
	if status.Closed && status == w.shelf.detail.people { // a full pilot leaves the study open to people
		return text + ". The study has closed."
	} else if len(status.Door.Addresses) > 0 {
		return text + ". It is being served."
	}
	return text + "."
}

func (w *Screen) answerAndConfirm(decide, confirm *stage) {
	decide.next, confirm.next = w.goTo(w.decide, "decide"), w.offer("N")[0]
	if brief := w.decide.brief(); brief != "" {
		decide.text, decide.done = brief, w.decide.seen == w.dataset
		advice := w.decide.current().advice
		decide.fallsShort = decide.done && (advice == nil ||
			slices.ContainsFunc(advice.Groups, func(g *recommend.Group) bool { return !advice.Answered(g) }))
	}
	if s := w.inHand().study; s != nil && s.File().List().Playable() != nil {
		confirm.text = "Repeat it with new people. A live robot would need both a way to comply and one to refuse."
		confirm.next = w.offer("r")[0]
		return
	}
	if s := w.inHand().study; s != nil && s.NamesItsFit() {
		// This study is the confirmation of an earlier one.
		confirm.text, confirm.next = "Test the earlier fit's predictions on these people.", w.offer("V")[0]
		if verdict := w.decide.verdict(); verdict != "" {
			confirm.text, confirm.done, decide.done = verdict, true, true
		}
		return
	}
	for _, e := range w.shelf.entries {
		if strings.HasPrefix(e.ref, w.nextFolder()) {
			confirm.text, decide.done = "The study "+e.name+" tries the answer on new people.", true
			confirm.next = act("", "open "+e.name, "", func() tea.Cmd { return w.choose(e.key(), nil) })
			return
		}
	}
}
