package targets

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/demur-lab/demur/fit/internal/mixed"
	"github.com/demur-lab/demur/fit/internal/stats"
	"github.com/demur-lab/demur/sim"
)

// spreadPriorSD is the scale of a half-normal prior on each SD, in logits. It keeps
// an SD finite when everyone repeats one answer, and is otherwise too wide to matter.
const spreadPriorSD = 5

// posterior is the loss of the mixed model: the ratings' Laplace likelihood, and the
// prior's pseudo-ratings, which have no random effects.
type posterior struct {
	rows    *Rows
	laplace *mixed.Laplace
	pseudo  *model
	// The SDs follow the layout's free parameters.
	*layout
	// rowPlaces holds the place of each row's level.
	rowPlaces []int
	// plain counts the terms that are not a moderator's.
	plain int

	offsets, byOffset []float64
}

func (f *Fit) posterior(l *layout, rows *Rows) (*posterior, error) {
	p := &posterior{
		rows: rows, pseudo: newModel(l, f.prior), layout: l, plain: len(f.kinds),
		offsets: make([]float64, len(rows.Y)), byOffset: make([]float64, len(rows.Y)),
	}
	p.pseudo.weigh(0)
	for _, level := range rows.Level {
		p.rowPlaces = append(p.rowPlaces, l.places[level])
	}
	var err error
	p.laplace, err = mixed.NewLaplace(rows.Y, f.terms)
	return p, err
}

func (p *posterior) evaluate(x, gradient []float64) float64 {
	full, lambda, cuts := p.full(x), x[p.free:], p.cuts
	for i, place := range p.rowPlaces {
		p.offsets[i] = full[place]
	}
	byCut, byLambda := make([]float64, cuts), gradient[p.free:]
	value := p.laplace.Evaluate(mixed.Point{Cuts: full[:cuts], Offsets: p.offsets, Lambda: lambda},
		mixed.Point{Cuts: byCut, Offsets: p.byOffset, Lambda: byLambda})
	if math.IsInf(value, 0) {
		return value
	}
	byFull := make([]float64, len(full))
	p.pseudo.Gradient(byFull, full)
	floats.Add(byFull[:cuts], byCut)
	for i, place := range p.rowPlaces {
		byFull[place] += p.byOffset[i]
	}
	p.alongConstraints(gradient, full, byFull)
	for j, sd := range lambda {
		loss, slope := sd*sd/(2*spreadPriorSD*spreadPriorSD), sd/(spreadPriorSD*spreadPriorSD)
		if j >= p.plain {
			loss, slope = shiftPenalty(sd)
		}
		value, byLambda[j] = value+loss, byLambda[j]+slope
	}
	return value + p.pseudo.Value(full)
}

// widening returns, for each rated level, how much wider than the normal's its t interval is.
func (p *posterior) widening(x []float64) map[Level]float64 {
	rated := slices.DeleteFunc(slices.Clone(p.levels), func(level Level) bool { return p.counts[level] == nil })
	indicators := make([][]float64, len(rated))
	for j := range indicators {
		indicators[j] = make([]float64, len(p.rows.Y))
	}
	for i, level := range p.rows.Level {
		indicators[slices.Index(rated, level)][i] = 1
	}
	df := p.laplace.DF(indicators, x[p.free:], func(lambda []float64) float64 {
		return p.evaluate(slices.Concat(x[:p.free], lambda), make([]float64, len(x)))
	})
	widening := map[Level]float64{}
	for j, level := range rated {
		alone := make([]float64, len(rated))
		alone[j] = 1
		if own := df(alone, 1); own > 0 {
			widening[level] = distuv.StudentsT{Sigma: 1, Nu: own}.Quantile(0.975) / stats.Z95
		}
	}
	return widening
}

// Estimate fits y ~ event, with the random terms that the rows call for. It replaces what the ratings
// inform in the prior, which it leaves unchanged.
func Estimate(ctx context.Context, responses sim.Responses, rows *Rows, prior sim.Outcome) (*Fit, error) {
	fit, err := pooled(ctx, newLayout(responses, len(prior.Thresholds), rows), prior)
	if err != nil {
		return nil, err
	}
	fit.rows = rows
	terms, kinds, err := rows.terms(ctx, fit.layout)
	terms = fit.moderate(terms)
	if err != nil || len(terms) == 0 {
		return fit, err
	}
	fit.terms, fit.kinds = terms, kinds
	p, err := fit.posterior(fit.layout, rows)
	if err != nil {
		return nil, err
	}
	best, err := mixed.Search{Objective: p.evaluate, Variances: len(terms)}.Minimize(ctx, fit.start(ctx, responses, p))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	fit.Unsettled = err != nil || !best.Converged
	if fit.Unsettled {
		fit.terms, fit.kinds, fit.moderation = nil, nil, moderation{}
		return fit, nil
	}
	fit.minimum = best
	fit.widening = p.widening(best.X)
	fit.describe(p.full(best.X), best.Covariance.SliceSym(0, p.free).(*mat.SymDense))
	lambda := best.X[p.free:]
	p.evaluate(best.X, make([]float64, len(best.X))) // leaves the random effects at their best
	fit.describeShifts(p.laplace, lambda)
	for j, kind := range kinds {
		sd, half := math.Abs(lambda[j]), stats.Z95*math.Sqrt(best.Covariance.At(p.free+j, p.free+j))
		if sd < 1e-3 {
			sd = 0
		}
		*fit.spreads()[kind] = sim.Coefficient{
			Estimate: sd, Low: max(0, sd-half), High: sd + half, Ratings: len(rows.Y), Source: sim.FromRatings,
		}
		fit.Groups[kind] = terms[j].Count
		if kind == ByParticipant && sd > 0 {
			intercepts := p.laplace.Standardised(j, lambda)
			fit.Offsets = map[int]float64{}
			for i, participant := range rows.Participant {
				fit.Offsets[participant] = intercepts[terms[j].Levels[i]]
			}
		}
	}
	return fit, nil
}

// start returns where the search sets out. In a large sample, a part of the people shows the way to the minimum.
func (f *Fit) start(ctx context.Context, responses sim.Responses, p *posterior) []float64 {
	// Random effects spread the logits out beyond the pooled ones.
	usual := append(floats.ScaleTo(make([]float64, p.free), 1.2, f.x[:p.free]), p.laplace.Start()...)
	every := mixed.Thinning(len(f.rows.Y), slices.Max(f.rows.Participant))
	if every == 0 {
		return usual
	}
	few, err := Estimate(ctx, responses, f.rows.ofSomePeople(every), f.prior)
	if err != nil || few.minimum == nil || len(few.minimum.X) != len(usual) || !slices.Equal(few.kinds, f.kinds) {
		return usual
	}
	near, err := mixed.Search{Objective: p.evaluate, Variances: len(f.terms)}.Larger(ctx, few.minimum, float64(every))
	if err != nil {
		return usual
	}
	return near
}

func (f *Fit) spreads() [NumTerms]*sim.Coefficient {
	return [...]*sim.Coefficient{
		&f.Spread, &f.VignetteSpread, &f.InteractionSpread, &f.PreferenceSpread, &f.pairingSpread,
	}
}

// Resample is one draw of a parametric bootstrap (Davison and Hinkley 1997): new
// participants, vignettes and ratings come from the fitted model, on the same design,
// and are fitted again. The result has estimates only. Resampling the rows of a crossed
// design instead would overstate the variance (Owen 2007).
func (f *Fit) Resample(ctx context.Context, random *rand.Rand) (sim.Outcome, error) {
	if f.x == nil {
		return f.Outcome, nil
	}
	rows := *f.rows
	rows.Y = make([]int, len(rows.Y))
	latent := make([]float64, len(rows.Y))
	f.addShifts(latent)
	for j, term := range f.terms[:len(f.kinds)] {
		effects := make([]float64, term.Count)
		for g := range effects {
			effects[g] = f.spreads()[f.kinds[j]].Estimate * random.NormFloat64()
		}
		for i, g := range term.Levels {
			latent[i] += effects[g]
		}
	}
	for i, level := range rows.Level {
		rows.Y[i], _ = slices.BinarySearch(f.x[:f.cuts], f.x[f.places[level]]+latent[i]+stats.Logit(random.Float64()))
	}
	drawn := *f.layout
	drawn.counts = rows.count(f.cuts)
	if f.terms == nil {
		draw, err := pooled(ctx, &drawn, f.prior)
		if err != nil {
			return sim.Outcome{}, err
		}
		return draw.Outcome, nil
	}
	p, err := f.posterior(&drawn, &rows)
	if err != nil {
		return sim.Outcome{}, err
	}
	x, err := mixed.Search{Objective: p.evaluate, Variances: len(f.terms)}.Near(ctx, f.minimum)
	if err != nil {
		return sim.Outcome{}, err
	}
	draw := &Fit{Outcome: f.Outcome, prior: f.prior, layout: f.layout}
	draw.describe(p.full(x), f.covariance)
	draw.Shifts = f.drawShifts(random)
	for j, kind := range f.kinds {
		draw.spreads()[kind].Estimate = math.Abs(x[p.free+j])
	}
	return draw.Outcome, nil
}
