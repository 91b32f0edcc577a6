package sim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/kit/words"
)

// Response is an entry in a list of the things that a robot can do.
type Response struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Does is the share of the job that an offer's other way gets done.
	Does float64 `json:"does,omitempty"`
}

// Action returns the response as a robot takes it.
func (r Response) Action() Action { return Action{r.Name, r.Kind} }

// Responses are all the things that a robot can do. Their order numbers them.
type Responses []Response

// MostResponses is the longest list.
const MostResponses = 32

// Seven are the benchmark's responses, in its order. They must not be changed.
var Seven = responsesOf(
	Comply, RefusePlain, RefuseExplain, Clarify, ProposeAlternative, RefuseEmpathic, RefuseConstructive)

func responsesOf(actions ...Action) (list Responses) {
	for _, a := range actions {
		list = append(list, Response{Name: a.Name, Kind: a.Kind})
	}
	return list
}

// OrSeven returns the list, or the benchmark's if it is empty.
func (r Responses) OrSeven() Responses {
	if len(r) == 0 {
		return Seven
	}
	return r
}

// IsOwn reports whether the list is another than the benchmark's.
func (r Responses) IsOwn() bool { return !slices.Equal(r.OrSeven(), Seven) }

// Place returns an action's number, or −1 if it is not in the list.
func (r Responses) Place(a Action) int {
	for i := range r {
		if r[i].Kind == a.Kind && r[i].Name == a.Name {
			return i
		}
	}
	return -1
}

// Actions returns every response as an action.
func (r Responses) Actions() []Action { return r.Where(func(Action) bool { return true }) }

// Where returns the actions that pass a test, such as Action.Refusal.
func (r Responses) Where(passes func(Action) bool) (actions []Action) {
	for _, response := range r {
		if passes(response.Action()) {
			actions = append(actions, response.Action())
		}
	}
	return actions
}

// Refusals returns the ways of refusing.
func (r Responses) Refusals() []Action { return r.Where(Action.Refusal) }

// First returns the first action of a kind, or the zero Action if there is none.
func (r Responses) First(kind Kind) Action {
	for _, response := range r {
		if response.Kind == kind {
			return response.Action()
		}
	}
	return Action{}
}

// Names returns the values of the column action, in order.
func (r Responses) Names() (names []string) {
	for _, response := range r {
		names = append(names, response.Name)
	}
	return names
}

// ParseAction reads a response's name, in any case.
func (r Responses) ParseAction(name string) (Action, error) {
	for _, response := range r {
		if response.Name == name {
			return response.Action(), nil
		}
	}
	i, err := lookUp("action", name, r.Names())
	if err != nil {
		return Action{}, err
	}
	return r[i].Action(), nil
}

// Shares holds each refusal's share of all refusals.
type Shares map[Action]float64

// Usual returns the refusal with the largest share, which is 0 if there were none.
func (s Shares) Usual() (usual Action, share float64) {
	inOrder := func(a, b Action) int { return cmp.Or(Seven.Place(a)-Seven.Place(b), cmp.Compare(a.Name, b.Name)) }
	for _, action := range slices.SortedFunc(maps.Keys(s), inOrder) {
		if s[action] > share {
			usual, share = action, s[action]
		}
	}
	return usual, share
}

// Work is the share of the job that an action carries out. A refusal earns none unless the study says so.
func (r Responses) Work(a Action) float64 {
	if a.Complies() {
		return 1
	}
	return r[r.Place(a)].Does
}

var responseName = regexp.MustCompile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\pM\pN_]{0,39}$`)

// Check returns what is wrong with the response, if anything is.
func (r Response) Check() error {
	known, unknown := Seven.ParseAction(r.Name)
	switch {
	case !responseName.MatchString(r.Name):
		return fmt.Errorf("the response %.40q should be up to 40 small letters, digits and _, starting with a letter",
			r.Name)
	case strings.HasSuffix(r.Name, harmEnding) || strings.HasSuffix(r.Name, harmlessEnding):
		return fmt.Errorf("the response %s ends as an event's name does: choose another ending", r.Name)
	case r.Kind < KindComply || r.Kind > KindOffer:
		return fmt.Errorf("the response %s needs a kind: use one of %s", r.Name, strings.Join(kindNames, ", "))
	case unknown == nil && known != r.Action():
		return fmt.Errorf("%s is a bundled response of the kind %s: keep that kind, or choose another name",
			known, known.Kind)
	case r.Does != 0 && r.Kind != KindOffer:
		return fmt.Errorf("only an offer gets a share of the job done: remove does from %s, or make it an offer",
			r.Name)
	case !(r.Does >= 0 && r.Does <= 1):
		return fmt.Errorf("%s does %g of the job: give a share from 0 to 1", r.Name, r.Does)
	}
	return nil
}

// Check returns the first thing that is wrong with the list.
func (r Responses) Check() error {
	if len(r) > MostResponses {
		return fmt.Errorf("there are %d responses: use at most %d", len(r), MostResponses)
	}
	for i, response := range r {
		if err := response.Check(); err != nil {
			return err
		}
		if slices.Contains(r[:i].Names(), response.Name) {
			return fmt.Errorf("the response %s is listed twice: remove or rename one", response.Name)
		}
	}
	if r.First(KindRepair) != (Action{}) && r.First(KindComply) == (Action{}) {
		return errors.New("a repair follows harm from complying: add a response of the kind comply")
	}
	return nil
}

// Playable returns an error unless a robot with these responses has a choice to make.
func (r Responses) Playable() error {
	if r.First(KindComply) == (Action{}) || r.Refusals() == nil {
		return errors.New("an episode needs a response of the kind comply, and one that refuses or offers: " +
			"add the missing one to the study's responses, and collect ratings of it")
	}
	return nil
}

// Differ returns an error that names the responses which only one of two lists has. Order does not matter.
func (r Responses) Differ(whose string, other Responses, others string) error {
	var parts []string
	for _, side := range []struct {
		owner      string
		has, lacks Responses
	}{{whose, r, other}, {others, other, r}} {
		var names []string
		for _, action := range side.has.Where(func(a Action) bool { return side.lacks.Place(a) < 0 }) {
			name := action.Name
			if slices.Contains(side.lacks.Names(), name) {
				name += " as the kind " + action.Kind.String()
			}
			names = append(names, name)
		}
		if names != nil {
			parts = append(parts, fmt.Sprintf("only %s has %s", side.owner, words.And(names)))
		}
	}
	if parts == nil {
		return nil
	}
	return fmt.Errorf("the responses differ: %s", strings.Join(parts, "; "))
}

// Bind gives the actions of a step that was read from text their kinds.
func (r Responses) Bind(step *TraceStep) (err error) {
	actions := []*Action{&step.Action}
	if step.Fork != nil && step.Fork.Action != nil {
		actions = append(actions, step.Fork.Action)
	}
	for i := 0; step.Belief != nil && i < len(step.Belief.Refusals); i++ {
		actions = append(actions, &step.Belief.Refusals[i].Response)
	}
	if odds := step.Odds; odds != nil {
		if odds.Probabilities != nil && len(odds.Probabilities) != len(r) {
			return fmt.Errorf("there are %d probabilities for %d responses: save the trace again",
				len(odds.Probabilities), len(r))
		}
		for i := range odds.Masked {
			actions = append(actions, &odds.Masked[i])
		}
	}
	for _, action := range actions {
		if *action, err = r.ParseAction(action.Name); err != nil {
			return err
		}
	}
	return nil
}
