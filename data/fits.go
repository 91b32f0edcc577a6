package data

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
)

// Fit is a stored parameter set.
type Fit struct {
	ID     int64
	Params *sim.Params
	// DataHash identifies the ratings that it was fitted to.
	DataHash string
	Created  time.Time
	// Stale is true if someone behind it has since been erased.
	Stale bool
}

// AddFit stores a parameter set, and the sessions behind it. It names the set
// after its id, and after any source that is not people.
func (s *Store) AddFit(ctx context.Context, params *sim.Params, dataHash string, sessions []int64) (Fit, error) {
	named := *params
	fit := Fit{Params: &named, DataHash: dataHash}
	err := s.write(ctx, func(t *tx) error {
		t.get("SELECT coalesce(max(id), 0) + 1 FROM fits").into(&fit.ID)
		named.Name, fit.Created = fmt.Sprint("fit ", fit.ID), t.now
		if made := notPeople(params.Sources); len(made) > 0 {
			named.Name += " (" + strings.Join(made, ", ") + ")"
		}
		t.exec("INSERT INTO fits (id, params_id, sources, data_hash, created_at) VALUES (?, ?, ?, ?, ?)",
			fit.ID, t.paramsID(&named), strings.Join(params.Sources, ","), dataHash, stamp(t.now))
		_, linked := t.exec("INSERT INTO fit_sessions SELECT id, ? FROM sessions WHERE id IN (SELECT value FROM json_each(?))", fit.ID, t.encode(sessions))
		// Someone may have been erased while the fit ran.
		if fit.Stale = int(linked) < len(sessions); fit.Stale {
			t.exec("UPDATE fits SET stale = 1 WHERE id = ?", fit.ID)
		}
		return nil
	})
	return fit, err
}

func notPeople(sources []string) []string {
	return slices.DeleteFunc(slices.Clone(sources), func(source string) bool {
		return source == "" || source == string(study.Human) || source == string(study.Imported)
	})
}

// Fit returns the fit with that id.
func (s *Store) Fit(ctx context.Context, id int64) (Fit, error) {
	fit := Fit{ID: id}
	err := s.read(ctx, func(t *tx) error {
		var body, created string
		if !t.get("SELECT body, data_hash, created_at, stale FROM fits JOIN documents d ON d.id = params_id WHERE fits.id = ?", id).
			into(&body, &fit.DataHash, &created, &fit.Stale) {
			return notFoundf("the store has no fit %d: `demur fit --list` shows those that it has", id)
		}
		fit.Params, fit.Created = t.params(body), unstamp(created)
		return nil
	})
	return fit, err
}

// FitIDs lists the fits, newest first. It passes over those that rest on simulated
// or model-labelled ratings, unless the sources name them.
func (s *Store) FitIDs(ctx context.Context, sources []study.Source) (ids []int64, err error) {
	err = s.read(ctx, func(t *tx) error {
		var id int64
		var behind string
		t.get("SELECT id, sources FROM fits ORDER BY id DESC").each(func() {
			unasked := func(source string) bool { return !slices.Contains(sources, study.Source(source)) }
			if !slices.ContainsFunc(notPeople(strings.Split(behind, ",")), unasked) {
				ids = append(ids, id)
			}
		}, &id, &behind)
		return nil
	})
	return ids, err
}
