package data

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/demur-lab/demur/internal/kit/suggest"
	"github.com/demur-lab/demur/sim/query"
	"github.com/demur-lab/demur/sim/robots"
	"github.com/demur-lab/demur/study"
)

// EpisodeQuery picks a page of the stored episodes, which come newest first.
type EpisodeQuery struct {
	Offset int
	Limit  int // negative for no limit
	// Where is a condition, such as "policy = risk-refusal and largest_fall > 0.2". It can
	// test the JSON fields of an EpisodeSummary, study, and the flags harm, live, noted, miss and false_alarm.
	Where string
	// Sort is one of those fields. Numbers come largest first and names from A, unless
	// Reverse is set.
	Sort    string
	Reverse bool
}

// FinalOutcome names the last value of any set's Lead, as a share of its scale.
const FinalOutcome = "final_outcome"

var episodeNames = query.Names{
	Numbers: []string{
		"id", "steps", "harms", "reward", "final_trust", "largest_fall", "end_trust", "fall", FinalOutcome,
	},
	Texts: []string{"policy", "persona", "params", "participant", "role", "source", "study", "alarm"},
	Flags: []string{"harm", "live", "noted", "miss", "false_alarm"},
}

// participantSQL is what codeOf gives.
const participantSQL = `(SELECT ` + codeSQL + ` FROM sessions s WHERE s.id = e.session_id)`

// A participant's own ratings come before the simulated person's state. An index holds fallSQL as it is written here.
const (
	fallSQL       = "coalesce(e.rated_fall, e.largest_fall)"
	finalShareSQL = "coalesce(e.rated_final, e.final_trust)"
)

const codeSQL = `printf('%s-%04d', CASE s.source WHEN 'human' THEN 'anon' WHEN 'imported' THEN 'imp' WHEN ` +
	`'simulated' THEN 'sim' ELSE s.source END, s.id)`

// episodeSQL holds the names that are not columns.
var episodeSQL = map[string]string{
	"largest_fall": fallSQL,
	"fall":         fallSQL, // as its column is headed
	"params":       "(SELECT name FROM documents WHERE id = e.params_id)",
	"source":       "coalesce((SELECT source FROM sessions WHERE id = e.session_id), '')",
	"study": "coalesce((SELECT name FROM sessions s JOIN studies ON studies.id = study_id WHERE s.id = " +
		"e.session_id), '')",
	"participant": participantSQL,
	"harm":        "harms > 0",
	"miss":        "alarm = 'miss'",
	"false_alarm": "alarm = 'false_alarm'",
	"live":        "e.session_id IS NOT NULL",
	"noted":       "e.id IN (SELECT episode_id FROM notes)",
}

// Check returns what is wrong with Where or Sort, if anything is, for episodes with those leads.
func (q EpisodeQuery) Check(leads Leads) error {
	_, _, err := q.filter(leads)
	if err == nil {
		_, err = q.order(leads)
	}
	return err
}

// filter takes its SQL from the tables above. Only values come from the user, as arguments.
func (q EpisodeQuery) filter(leads Leads) (sql string, args []any, err error) {
	where, err := query.Parse(q.Where, leads.names())
	var alternatives []string
	for _, all := range where {
		var tests []string
		for _, test := range all {
			text, values := episodeTest(test, leads)
			if test.Not != (test.Op == "!=") {
				text = "NOT coalesce(" + text + ", 0)"
			}
			tests, args = append(tests, text), append(args, values...)
		}
		alternatives = append(alternatives, "("+strings.Join(tests, " AND ")+")")
	}
	return cmp.Or(strings.Join(alternatives, " OR "), "1"), args, err
}

// episodeTest writes != as =, for the caller to turn round.
func episodeTest(test query.Test, leads Leads) (string, []any) {
	column := cmp.Or(episodeSQL[test.Name], "e."+test.Name)
	if IsFinal(test.Name) {
		column = leads.finalSQL(test.Name)
	}
	switch {
	case test.Op == "":
		return column, nil
	case !slices.Contains(episodeNames.Texts, test.Name):
		// A fall of 0.3 may be held as 0.30000000000000004.
		const slack = 1e-9
		if shift, ordered := map[string]float64{"<": -slack, "<=": slack, ">": slack, ">=": -slack}[test.Op]; ordered {
			return column + test.Op + "?", []any{test.Number + shift}
		}
		return column + " BETWEEN ? AND ?", []any{test.Number - slack, test.Number + slack}
	case test.Name == "participant":
		key := typedKey(test.Text)
		return "e.session_id IN (SELECT s.id FROM sessions s LEFT JOIN identities i ON i.session_id = s.id " +
			"WHERE ? IN (key, " + codeSQL + "))", []any{key}
	case test.Name == "params":
		return "params_id IN (SELECT id FROM documents WHERE name = ? COLLATE NOCASE OR name || ' ' LIKE 'fit ' " +
			"|| ? || ' %')", []any{test.Text, test.Text}
	}
	text := strings.ToLower(test.Text)
	among := column + " IN (?, ?, ?)"
	spellings := []any{test.Text, strings.ReplaceAll(text, "_", "-"), strings.ReplaceAll(text, "-", "_")}
	// A trained robot also goes by its file, without its checksum or its style.
	if test.Name == "policy" && text != "planner" {
		stem := strings.TrimSuffix(test.Text, robots.Extension)
		return "(" + among + " OR e.policy BETWEEN ? AND ? OR e.policy BETWEEN ? AND ?)", append(spellings, stem+"@",
			stem+"@g", test.Text+":", test.Text+";")
	}
	return among, spellings
}

func (q EpisodeQuery) order(leads Leads) (string, error) {
	names := leads.names()
	name, fields := cmp.Or(strings.ToLower(q.Sort), "id"), slices.Concat(names.Numbers, names.Texts)
	if !slices.Contains(fields, name) {
		return "", fmt.Errorf("cannot sort by %.40q: %s", q.Sort, suggest.Remedy(q.Sort, fields))
	}
	direction := ""
	if slices.Contains(names.Numbers, name) != q.Reverse {
		direction = " DESC"
	}
	switch {
	case name == "id":
		return "e.id" + direction, nil
	case IsFinal(name): // shares, since the scales may differ
		return finalShareSQL + direction + ", e.id DESC", nil
	case name == "participant":
		direction += " NULLS LAST"
	}
	return cmp.Or(episodeSQL[name], "e."+name) + direction + ", e.id DESC", nil
}

// Episodes returns a page of episodes, and the number of them that pass the filter.
func (s *Store) Episodes(ctx context.Context, q EpisodeQuery) (page []EpisodeSummary, total int, err error) {
	err = s.read(ctx, func(t *tx) error {
		sets := t.episodeSets()
		leads := leadsOf(sets)
		if err := q.Check(leads); err != nil {
			return err
		}
		where, args, _ := q.filter(leads)
		order, _ := q.order(leads)
		t.get("SELECT count(*) FROM episodes e WHERE "+where, args...).into(&total)
		if q.Limit == 0 {
			return nil
		}
		var e EpisodeSummary
		var set int64
		// The page is picked first, so that only its rows are joined.
		t.get(`SELECT e.id, policy, persona, params_id, `+episodeSQL["params"]+`, coalesce(`+participantSQL+`, ''),
			coalesce((SELECT outside_id FROM identities WHERE session_id = e.session_id), ''), `+
			episodeSQL["source"]+`, role, steps, harms, reward, `+finalShareSQL+`, `+fallSQL+`,
			rated_final IS NOT NULL, final_trust, largest_fall, coalesce(alarm, ''),
			(SELECT count(*) FROM notes WHERE episode_id = e.id) FROM episodes e
			WHERE e.id IN (SELECT e.id FROM episodes e WHERE `+where+` ORDER BY `+order+` LIMIT ? OFFSET ?) ORDER BY `+
			order, append(args, q.Limit, q.Offset)...,
		).each(func() {
			e.Lead, e.OwnResponses = leads[set], sets[set] != nil && sets[set].List().IsOwn()
			e.Points = pointsOf(sets[set])
			page = append(page, e)
		}, &e.ID, &e.Policy, &e.Persona, &set, &e.Params, &e.Participant, &e.OutsideID, &e.Source, &e.Role, &e.Steps,
			&e.Harms, &e.Reward, &e.FinalTrust, &e.LargestFall, &e.Rated, &e.Simulated.FinalTrust,
			&e.Simulated.LargestFall, &e.Alarm, &e.Notes)
		return nil
	})
	return page, total, err
}

// WordingOf returns what a live episode's study could have said in it, or nil if nobody took part in it.
func (s *Store) WordingOf(ctx context.Context, episode int64) (*study.Wording, error) {
	var session int64
	var place string
	err := s.read(ctx, func(t *tx) error {
		t.get("SELECT session_id, block FROM episodes WHERE id = ? AND session_id IS NOT NULL", episode).
			into(&session, &place)
		return nil
	})
	if err != nil || session == 0 {
		return nil, err
	}
	record, err := s.Record(ctx, session)
	if err != nil {
		return nil, err
	}
	block, number, _ := strings.Cut(place, "#")
	round, _ := strconv.Atoi(number) // the first has none
	return record.Wording(block, max(0, round-1))
}

// SessionEpisodes lists the ids of a session's live episodes, oldest first. An empty role means any.
func (s *Store) SessionEpisodes(ctx context.Context, seat study.Seat, role string) (ids []int64, err error) {
	err = s.read(ctx, func(t *tx) error {
		var id int64
		t.get("SELECT id FROM episodes WHERE session_id = ?1 AND ?2 IN ('', role) ORDER BY id", seat.Session, role).
			each(func() { ids = append(ids, id) }, &id)
		return nil
	})
	return ids, err
}
