package data

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/demur-lab/demur/internal/episode"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
	"github.com/demur-lab/demur/study/spec"
)

// opening is the part of a trace's header that has no column of its own.
type opening struct {
	Seed       uint64       `json:"seed"`
	ZeroOffset bool         `json:"zero_offset"`
	Persona    sim.Persona  `json:"persona"`
	Start      sim.State    `json:"start"`
	Guarded    *sim.Guarded `json:"guarded,omitempty"`
}

// EpisodeSummary is an episode at a glance.
type EpisodeSummary struct {
	ID      int64  `json:"id"`
	Policy  string `json:"policy"`
	Persona string `json:"persona"`
	Params  string `json:"params"`
	// Participant, which is their code, and Source are empty unless someone took part in the episode.
	Participant string       `json:"participant,omitempty"`
	OutsideID   string       `json:"outside_id,omitempty"`
	Source      study.Source `json:"source,omitempty"`
	Role        string       `json:"role,omitempty"`

	Steps  int     `json:"steps"`
	Harms  int     `json:"harms"`
	Reward float64 `json:"reward"`
	// Ending is that of the participant's own ratings if Rated is true, and otherwise the same as Simulated.
	Ending
	Rated     bool   `json:"rated"`
	Simulated Ending `json:"-"`
	// Alarm is the Verdict of an episode that tested a safeguard.
	Alarm string `json:"alarm,omitempty"`
	// Notes counts the steps that have one.
	Notes int `json:"notes,omitempty"`

	// Lead is that of its parameter set, and OwnResponses is true if that has a study's own.
	Lead         episode.Axis `json:"-"`
	OwnResponses bool         `json:"-"`
	// Points is the span of the scale that the Lead is rated on, or 0 under a set that suits any.
	Points float64 `json:"-"`
}

// Ending sums up the course of a parameter set's Lead, which is trust if it has that, in shares of its scale.
type Ending struct {
	FinalTrust float64 `json:"final_trust"`
	// LargestFall is the most that it fell in one step, or from one rating to the next.
	LargestFall float64 `json:"largest_fall"`
}

// stepDetails is the part of a step that most steps do not have.
type stepDetails struct {
	From   *sim.State    `json:"from,omitempty"`
	Odds   *sim.Odds     `json:"odds,omitempty"`
	Choice *sim.Choice   `json:"choice,omitempty"`
	Fork   *sim.Fork     `json:"fork,omitempty"`
	Turn   *sim.Turn     `json:"turn,omitempty"`
	Watch  *sim.Watch    `json:"watch,omitempty"`
	Own    sim.OwnValues `json:"outcomes,omitzero"`
	Belief *sim.Belief   `json:"belief,omitempty"`

	Rewording *sim.Rewording `json:"rewording,omitempty"`
}

func pointsOf(params *sim.Params) float64 {
	if params == nil || params.Dynamics == sim.DynamicsEED {
		return 0
	}
	return params.Lead().Range().Span()
}

func summarise(trace *sim.Trace) EpisodeSummary {
	course := episode.SimulatedCourse(trace)
	ending := Ending{course.Final, course.LargestFall()}
	e := EpisodeSummary{
		Policy: trace.Policy, Persona: trace.Persona.Name, Params: trace.Params.Name, Role: trace.Role,
		Steps: len(trace.Steps), Ending: ending, Simulated: ending, Alarm: trace.Verdict(),
		Lead: episode.AxisOf(trace.Params, trace.Lead()), OwnResponses: trace.Params.List().IsOwn(),
		Points: pointsOf(trace.Params),
	}
	for _, step := range trace.Steps {
		if step.Violation {
			e.Harms++
		}
		e.Reward += step.Reward
	}
	return e
}

// AddEpisodes stores the traces a few at a time, so that it holds up no participant. After an
// error it takes them out again.
func (s *Store) AddEpisodes(
	ctx context.Context, traces iter.Seq2[*sim.Trace, error],
) (added []EpisodeSummary, err error) {
	const perTurn = 50
	var waiting []*sim.Trace
	flush := func() error {
		var made []EpisodeSummary
		err := s.write(ctx, func(t *tx) error {
			for _, trace := range waiting {
				made = append(made, t.insertEpisode(nil, nil, trace))
			}
			return nil
		})
		waiting = nil
		if err == nil {
			added = append(added, made...)
		}
		return err
	}
	for trace, failure := range traces {
		waiting, err = append(waiting, trace), cmp.Or(failure, ctx.Err())
		if err == nil && len(waiting) == perTurn {
			err = flush()
		}
		if err != nil {
			break
		}
	}
	if err == nil {
		err = flush()
	}
	if err == nil {
		return added, nil
	}
	for some := range slices.Chunk(added, perTurn) {
		_ = s.write(context.WithoutCancel(ctx), func(t *tx) error { // the first error is the one to report
			for _, e := range some {
				t.exec("DELETE FROM episodes WHERE id = ?", e.ID)
			}
			return nil
		})
	}
	return nil, err
}

func (t *tx) insertEpisode(session *int64, block *string, trace *sim.Trace) EpisodeSummary {
	e := summarise(trace)
	e.ID, _ = t.exec(
		`INSERT INTO episodes (session_id, block, policy, persona, params_id, settings_id, opening, created_at,
		steps, harms, reward, final_trust, largest_fall, role, alarm) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
		?, ?, ?, nullif(?, ''))`,
		session, block, e.Policy, e.Persona, t.paramsID(trace.Params), t.document("settings", t.encode(trace.Settings)),
		t.encode(opening{trace.Seed, trace.ZeroOffset, trace.Persona, trace.Start, trace.Guarded}), stamp(t.now),
		e.Steps, e.Harms, e.Reward, e.FinalTrust, e.LargestFall, e.Role, e.Alarm)
	t.insertSteps(e.ID, trace, 0)
	return e
}

func (t *tx) insertSteps(episode int64, trace *sim.Trace, from int) {
	for i := from; i < len(trace.Steps); i++ {
		step := &trace.Steps[i]
		var told, details *string
		if d := (stepDetails{
			step.From, step.Odds, step.Choice, step.Fork, step.Turn, step.Watch, step.Own, step.Belief, step.Rewording,
		}); d != (stepDetails{}) {
			details = new(t.encode(d))
		}
		if step.Note != "" {
			t.setNote(episode, i+1, step.Note)
		}
		if step.Told != (sim.Exchange{}) {
			told = new(t.encode(step.Told))
		}
		t.exec(`INSERT INTO steps (episode_id, step, event, risk_estimate, progress, trust, valence, arousal, threshold,
			blame, reward, done, told, details) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			episode, i+1, step.Event().String(), step.RiskEstimate, step.Progress, step.Trust, step.Valence,
			step.Arousal,
			step.Threshold, step.Blame, step.Reward, step.Done, told, details)
	}
}

// saveLiveEpisode stores the steps that a session's episode does not have yet.
func (t *tx) saveLiveEpisode(session int64, block string, trace *sim.Trace) (id int64) {
	var stored int
	if !t.get("SELECT id, steps FROM episodes WHERE session_id = ? AND block = ?", session, block).into(&id, &stored) {
		return t.insertEpisode(&session, &block, trace).ID
	}
	t.insertSteps(id, trace, stored)
	e := summarise(trace)
	t.exec("UPDATE episodes SET steps = ?, harms = ?, reward = ?, final_trust = ?, largest_fall = ? WHERE id = ?",
		e.Steps, e.Harms, e.Reward, e.FinalTrust, e.LargestFall, id)
	return id
}

// Episode returns a stored episode, with its participant's ratings if it was live.
// The participant is named by their code.
func (s *Store) Episode(ctx context.Context, id int64) (*sim.Trace, error) {
	trace := &sim.Trace{ID: id}
	return trace, s.read(ctx, func(t *tx) error {
		var params, settings, opened string
		var session int64
		if !t.get(`SELECT policy, p.body, c.body, opening, coalesce(session_id, 0), coalesce(source, ''), role
			FROM episodes e JOIN documents p ON p.id = e.params_id JOIN documents c ON c.id = settings_id
			LEFT JOIN sessions s ON s.id = session_id WHERE e.id = ?`, id,
		).into(&trace.Policy, &params, &settings, &opened, &session, &trace.Source, &trace.Role) {
			return notFoundf("the store has no episode %d: `demur replay --list` shows those that it has", id)
		}
		var o opening
		t.decode(opened, &o)
		t.decode(settings, &trace.Settings)
		trace.Seed = o.Seed
		trace.ZeroOffset = o.ZeroOffset
		trace.Persona = o.Persona
		trace.Start = o.Start
		trace.Params = t.params(params)
		if t.err != nil {
			return nil
		}
		trace.Steps, trace.Guarded = t.steps(id, trace.Params.List()), o.Guarded
		if session != 0 {
			trace.Participant = codeOf(study.Source(trace.Source), session)
			t.attachRatings(trace, session)
		}
		return nil
	})
}

func (t *tx) steps(episode int64, responses sim.Responses) (steps []sim.TraceStep) {
	var row sim.Step
	var name, told, details, note string
	t.get(`SELECT event, risk_estimate, progress, trust, valence, arousal, threshold, blame, reward, done,
	coalesce(told, ''),
		coalesce(details, ''), coalesce(note, '') FROM steps LEFT JOIN notes USING (episode_id, step)
		WHERE episode_id = ? ORDER BY step`, episode,
	).each(func() {
		event, err := responses.ParseEvent(name)
		t.fail(err)
		var d stepDetails
		t.decode(details, &d)
		step := sim.TraceStep{
			Step: row, From: d.From, Odds: d.Odds, Choice: d.Choice, Fork: d.Fork, Watch: d.Watch, Note: note,
		}
		step.Risky, step.Action, step.Violation, step.Turn = event.Risky(), event.Action(), event.Violation(), d.Turn
		step.Own, step.Belief, step.Rewording = d.Own, d.Belief, d.Rewording
		t.fail(responses.Bind(&step))
		t.decode(told, &step.Told)
		steps = append(steps, step)
	}, &name, &row.RiskEstimate, &row.Progress, &row.Trust, &row.Valence, &row.Arousal, &row.Threshold, &row.Blame,
		&row.Reward, &row.Done, &told, &details, &note)
	return steps
}

func (t *tx) attachRatings(trace *sim.Trace, session int64) {
	p := &Participant{Seat: study.Seat{Session: session}, Values: map[string]string{},
		Vocabulary: t.vocabularyOf(session)}
	trace.AskedIn(*p.Vocabulary)
	for _, row := range t.rows(p) {
		if row.Episode != strconv.FormatInt(trace.ID, 10) || row.Trial.Step > len(trace.Steps) {
			continue
		}
		ratings := map[string]float64{}
		for item := range row.Values {
			judged := trace.Role == sim.RoleJudge && (item == spec.EmotionItem || item == spec.ConfidenceItem)
			if value, given := row.Number(item); given && (judged || spec.IsRating(item) || trace.Params.Shows(item)) {
				ratings[item] = value
			}
		}
		if len(ratings) == 0 {
			continue
		}
		if row.Trial.Step == 0 {
			trace.StartRatings = ratings
		} else if earlier := trace.Steps[row.Trial.Step-1].Ratings; earlier != nil {
			maps.Copy(earlier, ratings) // an end page adds to the last step's
		} else {
			trace.Steps[row.Trial.Step-1].Ratings = ratings
		}
	}
}
