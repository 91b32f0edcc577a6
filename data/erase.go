package data

import (
	"context"
	"fmt"
)

// Erase removes a session whose participant withdrew. It is part of study.Store.
// If the bytes cannot be scrubbed at once, the next erasure or Scrub does it.
func (s *Store) Erase(ctx context.Context, session int64) error {
	if err := s.write(ctx, func(t *tx) error {
		t.erase(session, true)
		return nil
	}); err != nil {
		return err
	}
	_ = s.Scrub(ctx) // the erasure stands, and its log says that this is still due
	return nil
}

// erase deletes a session. Its identity, pages and episodes go with it.
func (t *tx) erase(session int64, withdrew bool) {
	t.exec("UPDATE fits SET stale = 1 WHERE id IN (SELECT fit_id FROM fit_sessions WHERE session_id = ?)", session)
	t.exec(`INSERT INTO erasures (session_id, study, source, withdrew, erased_at)
		SELECT s.id, name, source, ?, ? FROM sessions s JOIN studies ON studies.id = study_id WHERE s.id = ?`, withdrew, stamp(t.now), session)
	t.exec("DELETE FROM sessions WHERE id = ?", session)
}

// Scrub removes what erasures left behind in the file and its log. Deleting zeroes
// a row, but copies can linger in pages that were split, and in the log.
func (s *Store) Scrub(ctx context.Context) error {
	var due int64
	if err := s.read(ctx, func(t *tx) error {
		t.get("SELECT coalesce(max(id), 0) FROM erasures WHERE NOT scrubbed").into(&due)
		return nil
	}); err != nil || due == 0 {
		return err
	}
	if err := s.Writable(); err != nil {
		return err
	}
	if _, err := s.writer.ExecContext(ctx, "VACUUM"); err != nil {
		return s.explain(err)
	}
	var busy, pages, moved int
	if err := s.writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved); err != nil {
		return s.explain(err)
	}
	if busy != 0 {
		return fmt.Errorf("another program is reading %s, so its log could not be emptied: close that program", s.path)
	}
	return s.write(ctx, func(t *tx) error {
		t.exec("UPDATE erasures SET scrubbed = 1 WHERE id <= ?", due)
		return nil
	})
}
