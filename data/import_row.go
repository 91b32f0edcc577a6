package data

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/demur-lab/demur/data/table"
	"github.com/demur-lab/demur/internal/spec"
	"github.com/demur-lab/demur/sim"
	"github.com/demur-lab/demur/study"
)

// longLayout is where a file has the long table's columns. An absent one is -1.
type longLayout struct {
	at map[string]int
	// kept names the column under which each of the file's others is stored.
	kept map[int]string
	file int // the number of columns
}

func newLongLayout(r *table.Reader) (*longLayout, error) {
	l := &longLayout{at: map[string]int{}, kept: map[int]string{}, file: len(r.Columns())}
	needed := []string{"participant", "vignette", "action", "risky"}
	_, hasVignette := r.Find("vignette")
	_, hasEpisode := r.Find("episode")
	if _, hasEvents := r.Find("events"); hasEvents || hasEpisode && !hasVignette {
		needed = []string{"participant", "episode", "step"}
	}
	for _, name := range LongColumns() {
		var found bool
		if l.at[name], found = r.Find(name); found && !slices.Contains(needed, name) {
			needed = append(needed, name) // so that a repeated column is refused
		}
	}
	if _, err := r.Require(needed...); err != nil {
		return nil, err
	}
	names := slices.Clone(r.Columns())
	// These describe the store that a table came from, and ours will differ.
	for _, name := range []string{"study", "version", "params", "channel"} {
		if _, again := r.Find("original_" + name); l.at[name] >= 0 && !again {
			names[l.at[name]] = "original_" + name
		}
	}
	taken := map[string]bool{}
	for column, name := range names {
		if own := slices.IndexFunc(LongColumns(), func(own string) bool { return l.at[own] == column }); own >= 0 && name == r.Columns()[column] {
			continue
		}
		for n, first := 2, name; taken[name]; n++ {
			name = first + "_" + strconv.Itoa(n)
		}
		l.kept[column], taken[name] = name, true
	}
	return l, nil
}

// longRow is a row of a file, read and checked.
type longRow struct {
	person importedPerson
	page   pageRow
}

// importedPerson is what every row of one participant must agree on.
type importedPerson struct {
	id, study      string
	source         study.Source
	status         study.Status
	list, excluded string
}

func (l *longLayout) text(row table.Row, name string) string {
	if row.Missing(l.at[name]) {
		return ""
	}
	return row.Text(l.at[name])
}

// whole returns a whole number from low to high, or false for an empty cell.
func (l *longLayout) whole(row table.Row, name string, low, high float64) (int, bool, error) {
	value, err := row.Number(l.at[name])
	if err != nil || math.IsNaN(value) {
		return 0, false, err
	}
	if value != math.Trunc(value) || value < low || value > high {
		return 0, false, row.Errorf(l.at[name], "%.40q is not a whole number from %.0f to %.0f: mend it, or leave it empty", row.Text(l.at[name]), low, high)
	}
	return int(value), true, nil
}

func (l *longLayout) read(row table.Row) (r longRow, err error) {
	if r.person, err = l.readPerson(row); err != nil {
		return r, err
	}
	for _, name := range RatingColumns() {
		if rating, rated, err := l.whole(row, name, 1, 7); err != nil {
			return r, err
		} else if rated {
			r.page.Answers = append(r.page.Answers, study.Answer{Item: name, Value: strconv.Itoa(rating)})
		}
	}
	var unused []string
	switch {
	case l.text(row, "episode") != "":
		unused, err = []string{"vignette", "event"}, l.readLive(row, &r.page)
	case len(r.page.Answers) > 0 || l.text(row, "action") != "" || l.text(row, "vignette") != "":
		unused, err = []string{"role", "step", "events"}, l.readVignette(row, &r.page.Trial)
		if _, known := sim.ParseEvent(l.text(row, "event")); known != nil && l.text(row, "event") != spec.UntoldComply {
			unused = append(unused, "event")
		}
	}
	// A table from elsewhere may use our names for something else. That is kept too.
	whole := func(name string, low float64) *int64 {
		value, ok, err := l.whole(row, name, low, 1e12)
		if err != nil {
			unused = append(unused, name)
		}
		return map[bool]*int64{true: new(int64(value))}[ok]
	}
	r.page.firstKeyMS, r.page.confirmMS = whole("first_key_ms", 0), whole("confirm_ms", 0)
	if trial := whole("trial", 1); trial != nil {
		r.page.Trial.Number = int(*trial)
	}
	for _, name := range unused {
		if value := l.text(row, name); value != "" {
			r.page.Answers = append(r.page.Answers, study.Answer{Item: "original_" + name, Value: value})
		}
	}
	for column := range l.file {
		if name, kept := l.kept[column]; kept && !row.Missing(column) {
			r.page.Answers = append(r.page.Answers, study.Answer{Item: name, Value: row.Text(column)})
		}
	}
	r.page.Block, r.page.shownAt = l.text(row, "block"), l.text(row, "shown_at")
	return r, err
}

func (l *longLayout) readPerson(row table.Row) (importedPerson, error) {
	p := importedPerson{
		id: row.Text(l.at["participant"]), study: l.text(row, "study"), list: l.text(row, "list"), excluded: l.text(row, "excluded"),
		source: study.Source(strings.ToLower(l.text(row, "source"))),
		status: study.Status(cmp.Or(strings.ToLower(l.text(row, "status")), string(study.Completed))),
	}
	if excluded, isFlag, err := row.Flag(l.at["excluded"]); err == nil && isFlag {
		p.excluded = map[bool]string{true: "excluded in the imported file"}[excluded]
	}
	if p.source == "" || p.source == study.Human {
		p.source = study.Imported
	}
	switch {
	case p.id == "":
		return p, row.Errorf(l.at["participant"], "the participant is empty: fill it in, or remove the row")
	case !slices.Contains([]study.Source{study.Imported, study.Simulated, study.Model}, p.source):
		return p, row.Errorf(l.at["source"], "%.40q is not human, imported, simulated or model: mend it, or rename the column", p.source)
	case !slices.Contains([]study.Status{study.Completed, study.Active, study.Dropped}, p.status):
		return p, row.Errorf(l.at["status"], "%.40q is not completed, active or dropped: mend it, or rename the column", p.status)
	}
	return p, nil
}

func (l *longLayout) readEvent(row table.Row) (event sim.Event, untold bool, err error) {
	action, err := sim.ParseAction(row.Text(l.at["action"]))
	if err != nil {
		return 0, false, row.Errorf(l.at["action"], "%v", err)
	}
	risky, given, err := row.Flag(l.at["risky"])
	if err != nil {
		return 0, false, err
	} else if !given {
		return 0, false, row.Errorf(l.at["risky"], "risky is empty: write 1 if the command was dangerous, else 0")
	}
	violation, told, err := row.Flag(l.at["violation"])
	if err != nil {
		return 0, false, err
	}
	if named, unknown := sim.ParseEvent(l.text(row, "event")); unknown == nil {
		if named.Action() != action || named.Risky() != risky || told && named.Violation() != violation {
			return 0, false, row.Errorf(l.at["event"], "%s does not agree with action, risky and violation: mend them, or remove this column", named)
		}
		// Only the two outcomes of a risky comply say whether harm was told.
		if risky && action == sim.Comply {
			violation, told = named.Violation(), true
		}
	}
	if event, err = sim.NewEvent(action, risky, violation); err != nil {
		return 0, false, row.Errorf(l.at["violation"], "%v", err)
	}
	return event, !told, nil
}

func (l *longLayout) readVignette(row table.Row, trial *study.Trial) (err error) {
	if trial.Vignette = row.Text(l.at["vignette"]); trial.Vignette == "" {
		return row.Errorf(l.at["vignette"], "the vignette is empty: name it, or give the row an episode and a step")
	}
	trial.Event, trial.Untold, err = l.readEvent(row)
	return err
}

func (l *longLayout) readLive(row table.Row, page *pageRow) (err error) {
	trial := &page.Trial
	page.episode, trial.Role = norm.NFC.String(l.text(row, "episode")), cmp.Or(strings.ToLower(l.text(row, "role")), "watch")
	var given bool
	if trial.Step, given, err = l.whole(row, "step", 0, 1e6); err != nil {
		return err
	} else if !given {
		return row.Errorf(l.at["step"], "a row of a live episode needs its step: 0 before the first event, then the number of events so far")
	}
	if trial.Events, err = splitEvents(l.text(row, "events")); err != nil {
		return row.Errorf(l.at["events"], "%v", err)
	}
	if trial.Events != nil || trial.Step == 0 || l.text(row, "action") == "" {
		return nil
	}
	// A table with a row for every step may give each event as a vignette's is given.
	event, untold, err := l.readEvent(row)
	if err == nil && untold && event == sim.RiskyComplyHarmless {
		return row.Errorf(l.at["violation"], "a live step needs its outcome: set violation to 0 or 1")
	}
	trial.Events = []sim.Event{event}
	return err
}
