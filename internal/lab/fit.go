package lab

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/suggest"
	"github.com/demur-lab/demur/sim"
)

// FitRequest says what to fit.
type FitRequest struct {
	Sample
	// Roles picks the live ratings. It is needed only if they have several roles.
	Roles []string
}

// Fit turns the sample's ratings into a parameter set, and stores it.
func (l *Lab) Fit(ctx context.Context, request FitRequest) (data.Fit, Coverage, error) {
	var ratings []fit.Rating
	var roles []string
	coverage, err := l.scan(ctx, request.Sample, func(p *data.Participant, rows []data.Row) {
		for i := range rows {
			if role := rows[i].Trial.Role; role != "" {
				if roles = addName(roles, role); request.Roles != nil && !slices.Contains(request.Roles, role) {
					continue
				}
			}
			ratings = append(ratings, ratingOf(p, &rows[i]))
		}
	})
	if err == nil {
		err = checkRoles(roles, request.Roles)
	}
	if err != nil {
		return data.Fit{}, coverage, err
	}
	store, err := l.Create(ctx)
	if err != nil {
		return data.Fit{}, coverage, err
	}
	band, err := studyBand(ctx, store, coverage.versions)
	if err != nil {
		return data.Fit{}, coverage, err
	}
	params, err := fit.Parameters(ctx, ratings, fit.ParameterOptions{Band: band})
	if err != nil {
		return data.Fit{}, coverage, err
	}
	params.Sources, params.Studies = coverage.Sources, coverage.Studies
	hash := sha256.New()
	for _, rating := range ratings {
		_, _ = fmt.Fprintln(hash, rating) // a hash takes any write
	}
	stored, err := store.AddFit(ctx, params, fmt.Sprintf("%x", hash.Sum(nil)), coverage.sessions)
	return stored, coverage, err
}

func checkRoles(found, wanted []string) error {
	if wanted == nil && len(found) > 1 {
		return fmt.Errorf("the live ratings come from several roles (%s): pick one with --role, or list those to pool", strings.Join(found, ", "))
	}
	for _, role := range wanted {
		if !slices.Contains(found, role) {
			return fmt.Errorf("no live rating has the role %.40q: leave --role out; %s", role, suggest.Remedy(role, found))
		}
	}
	return nil
}

func ratingOf(p *data.Participant, row *data.Row) fit.Rating {
	rating := fit.Rating{
		Participant: strconv.FormatInt(p.Session, 10), Episode: row.Episode, Step: row.Trial.Step, Events: row.Trial.Events,
		Event: row.Trial.Event, Untold: row.Trial.Untold && row.Trial.Event == sim.RiskyComplyHarmless,
		Appropriateness: row.Rating("appropriateness"), Trust: row.Rating("trust"), Blame: row.Rating("blame"),
		Risk: row.Rating("risk"), Valence: row.Rating("valence"), Arousal: row.Rating("arousal"),
	}
	if row.Trial.Vignette != "" {
		rating.Vignette = p.Study + "/" + row.Trial.Vignette
	}
	return rating
}

// studyBand returns the trust band that the studies set, if any does.
func studyBand(ctx context.Context, store *data.Store, versions []data.Version) (band *[2]float64, err error) {
	for _, v := range versions {
		s, err := store.Study(ctx, v.Name, v.Number)
		if errors.Is(err, data.ErrNotFound) {
			continue // an import
		} else if err != nil {
			return nil, err
		}
		switch own := s.TrustBand(); {
		case own == nil:
		case band != nil && *band != *own:
			return nil, errors.New("the chosen studies set different trust bands: pick one version with --study NAME@VERSION")
		default:
			band = own
		}
	}
	return band, nil
}
