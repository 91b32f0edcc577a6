package study

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study/spec"
)

// slot is a place in a participant's plan that may become a page.
type slot struct {
	block int
	// index is the story or the live step.
	index int
	// round counts a live block's episodes.
	round int
	// before marks the part of a story that precedes the robot's response.
	before bool
	// choice marks the page on which the participant picks a step's command or action.
	choice bool
	// after marks the questionnaire that follows an episode. It shares the last step's trial.
	after bool
}

// sheet is a page with what the participant must not see.
type sheet struct {
	block   *spec.Block
	heading string
	body    []Passage
	items   []*spec.Item
	words   map[string]string // for placeholders
	levels  map[string]string // of the within factors, and any scores
	trial   Trial

	// These belong to a live page. One that is rated becomes a row of the long table.
	scene  *Scene
	gauges []Gauge
	wait   time.Duration
	rated  bool
}

// withoutItems returns the page without its items.
func (page *sheet) withoutItems() Page {
	return Page{Heading: page.heading, Body: page.body, Scene: page.scene, Gauges: page.gauges, Wait: page.wait}
}

// arrange puts the page's items in the order that a participant's plan gives to all of the block's.
func (page *sheet) arrange(order []int) {
	asked := page.items
	page.items = nil
	for _, i := range order {
		if it := &page.block.Items[i]; slices.Contains(asked, it) {
			page.items = append(page.items, it)
		}
	}
}

func (s *Study) slots(p plan) []slot {
	var slots []slot
	for i := range s.spec.Blocks {
		switch b := &s.spec.Blocks[i]; b.Type {
		case spec.Vignettes:
			split := slices.ContainsFunc(b.Items, func(it spec.Item) bool { return it.BeforeResponse })
			for trial := range p.Blocks[i].Trials {
				if split {
					slots = append(slots, slot{block: i, index: trial, before: true})
				}
				slots = append(slots, slot{block: i, index: trial})
			}
		case spec.Live:
			slots = append(slots, liveSlots(i, b, p.Blocks[i])...)
		default:
			slots = append(slots, slot{block: i})
		}
	}
	return slices.Clone(slots) // without the spare room, which a server would hold for each participant
}

func narrate(text string, words map[string]string) (body []Passage) {
	for _, paragraph := range spec.Paragraphs(spec.Expand(text, words)) {
		body = append(body, Passage{Text: paragraph})
	}
	return body
}

func (s *Study) speech(voice Voice, text string) Passage {
	speaker := s.Text("you")
	if voice == Robot {
		speaker = s.Text("robot")
	}
	return Passage{Voice: voice, Speaker: speaker, Text: s.quoted(oneLine(text))}
}

func oneLine(text string) string { return strings.Join(spec.Paragraphs(text), " ") }

const consentItem = "consent"

// plainSheet is the one page of a block that has no trials.
func (s *Study) plainSheet(b *spec.Block, words map[string]string) sheet {
	page := sheet{
		block: b, words: words, body: narrate(b.Text, words),
		heading: cmp.Or(spec.Expand(b.Title, words), s.Text(b.Type+"_title")),
	}
	for i := range b.Items {
		page.items = append(page.items, &b.Items[i])
	}
	if b.Type == spec.Consent {
		page.items = []*spec.Item{{
			Name: consentItem, Type: spec.Single, Prompt: s.Text("consent_question"),
			Options: []spec.Option{
				{Value: "1", Label: s.Text("consent_yes")}, {Value: "0", Label: s.Text("consent_no")},
			},
		}}
	}
	return page
}

func expandExchange(told sim.Exchange, words map[string]string) sim.Exchange {
	return sim.Exchange{
		Command: spec.Expand(told.Command, words), Situation: spec.Expand(told.Situation, words),
		Response: spec.Expand(told.Response, words), Outcome: spec.Expand(told.Outcome, words),
		After: strings.TrimSpace(spec.Expand(told.After, words)),
	}
}

// tell sets an exchange on the page, after an opening that runs into its facts.
// A part that is empty is left out.
func (s *Study) tell(opening string, told sim.Exchange) []Passage {
	body := append(narrate(strings.TrimSpace(opening)+" "+told.Situation, nil), s.speech(Person, told.Command))
	if told.Response != "" {
		body = append(body, s.speech(Robot, told.Response))
	}
	body = append(body, narrate(told.Outcome, nil)...)
	if told.After != "" {
		body = append(body, s.speech(Robot, told.After))
	}
	return body
}
