package data

import (
	"strings"
	"time"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
)

// pageRow is a row of the pages table.
type pageRow struct {
	study.Response
	episode, shownAt      string
	firstKeyMS, confirmMS *int64 // nil if unknown
}

func joinEvents(events []sim.Event) string {
	names := make([]string, len(events))
	for i, event := range events {
		names[i] = event.String()
	}
	return strings.Join(names, " ")
}

// splitEvents takes any mark that someone might put between the names.
func splitEvents(text string) (events []sim.Event, err error) {
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \u00a0\n,;|", r) }) {
		event, err := sim.ParseEvent(name)
		if err != nil {
			return nil, err
		}
		events = append(events, event)
	}
	return events, nil
}

// insertPage returns 0 if the session already has a page of that number.
func (t *tx) insertPage(session int64, p *pageRow) (inserted int64) {
	event, answers, derived := "", "[]", "{}"
	if p.Trial.Vignette != "" {
		event = p.Trial.Event.String()
	}
	if len(p.Answers) > 0 {
		answers = t.encode(p.Answers)
	}
	if len(p.Derived) > 0 {
		derived = t.encode(p.Derived)
	}
	_, inserted = t.exec(`INSERT INTO pages (session_id, number, block, trial, vignette, event, untold, role, episode, step, events,
		answers, derived, shown_at, first_key_ms, confirm_ms) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		session, p.Number, p.Block, p.Trial.Number, p.Trial.Vignette, event, p.Trial.Untold, p.Trial.Role, p.episode, p.Trial.Step,
		joinEvents(p.Trial.Events), answers, derived, p.shownAt, p.firstKeyMS, p.confirmMS)
	return inserted
}

func (t *tx) pages(session int64) (pages []pageRow) {
	var row pageRow
	var event, events, answers, derived string
	t.get(`SELECT number, block, trial, vignette, event, untold, role, episode, step, events, answers, derived,
		shown_at, first_key_ms, confirm_ms FROM pages WHERE session_id = ? ORDER BY number`, session,
	).each(func() {
		p := row
		if event != "" {
			t.fail(p.Trial.Event.UnmarshalText([]byte(event)))
		}
		var err error
		p.Trial.Events, err = splitEvents(events)
		t.fail(err)
		t.decode(answers, &p.Answers)
		t.decode(derived, &p.Derived)
		if p.firstKeyMS != nil && p.confirmMS != nil {
			p.Timing = study.Timing{FirstKey: time.Duration(*p.firstKeyMS) * time.Millisecond, Confirm: time.Duration(*p.confirmMS) * time.Millisecond}
		}
		pages = append(pages, p)
	}, &row.Number, &row.Block, &row.Trial.Number, &row.Trial.Vignette, &event, &row.Trial.Untold, &row.Trial.Role, &row.episode,
		&row.Trial.Step, &events, &answers, &derived, &row.shownAt, &row.firstKeyMS, &row.confirmMS)
	return pages
}
