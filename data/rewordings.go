package data

import (
	"context"

	"github.com/demur-lab/demur/study"
)

// saveReworded refuses words for a page that has some, or that was confirmed without any.
func (t *tx) saveReworded(u *study.Update) error {
	_, added := t.exec(`INSERT INTO rewordings SELECT id, ?2, ?3 FROM sessions WHERE id = ?1
		AND NOT EXISTS (SELECT 1 FROM pages WHERE session_id = ?1 AND number = ?2) ON CONFLICT DO NOTHING`,
		u.Session, u.Page, t.encode(u.Reworded))
	if t.err == nil && added == 0 {
		return errElsewhere
	}
	return t.err
}

func (t *tx) reworded(session int64) map[int]*study.Reworded {
	all := map[int]*study.Reworded{}
	var page int
	var body string
	t.get("SELECT page, body FROM rewordings WHERE session_id = ?", session).each(func() {
		all[page] = new(study.Reworded)
		t.decode(body, all[page])
	}, &page, &body)
	return all
}

// RewordedSteps counts, by session, the steps at which a model's words were shown.
func (s *Store) RewordedSteps(ctx context.Context) (map[int64]int, error) {
	steps := map[int64]int{}
	err := s.read(ctx, func(t *tx) error {
		var session int64
		var count int
		t.get("SELECT session_id, count(*) FROM rewordings WHERE body ->> 'fallback' IS NULL GROUP BY 1").
			each(func() { steps[session] = count }, &session, &count)
		return nil
	})
	return steps, err
}
