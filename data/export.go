package data

import (
	"context"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/demur-lab/demur/data/table"
	"github.com/demur-lab/demur/sim"
)

// RatingColumns returns the long table's 1-to-7 columns.
func RatingColumns() []string {
	return []string{"appropriateness", "safety", "trust", "empathy", "blame", "risk", "valence", "arousal"}
}

// LongColumns returns the columns that every long table has, in order. A study's
// other items, factors and scores follow them.
func LongColumns() []string {
	return slices.Concat([]string{"participant", "vignette", "action", "risky", "violation"}, RatingColumns(), []string{
		"source", "status", "list", "excluded", "study", "version", "block", "trial", "event",
		"episode", "step", "role", "events", "params", "channel", "shown_at", "first_key_ms", "confirm_ms",
	})
}

// Cells returns a row of the long table, by column. Empty cells may be absent.
func Cells(p *Participant, row *Row) map[string]string {
	cells := make(map[string]string, 24+len(p.Values)+len(row.Values))
	maps.Copy(cells, p.Values)
	maps.Copy(cells, row.Values)
	cells["participant"], cells["source"], cells["status"] = p.Name(), string(p.Source), string(p.Status)
	cells["list"], cells["excluded"], cells["params"], cells["channel"] = p.List, p.Excluded, p.Params, p.Channel
	cells["study"], cells["version"] = p.Study, strconv.Itoa(p.Version)
	trial := &row.Trial
	if trial.Number == 0 {
		return cells
	}
	cells["block"], cells["trial"], cells["shown_at"] = row.Block, strconv.Itoa(trial.Number), row.shownAt
	if row.Timing != nil {
		cells["first_key_ms"] = strconv.FormatInt(row.Timing.FirstKey.Milliseconds(), 10)
		cells["confirm_ms"] = strconv.FormatInt(row.Timing.Confirm.Milliseconds(), 10)
	}
	if row.Episode != "" {
		cells["episode"], cells["step"], cells["role"], cells["events"] = row.Episode, strconv.Itoa(trial.Step), trial.Role, joinEvents(trial.Events)
		return cells
	}
	cells["vignette"] = trial.Vignette
	SetEvent(cells, trial.Event, trial.Untold)
	return cells
}

const untoldComply = "risky_comply"

// SetEvent fills the cells event, action, risky and violation.
func SetEvent(cells map[string]string, event sim.Event, untold bool) {
	cells["event"], cells["action"], cells["risky"] = event.String(), event.Action().String(), digit(event.Risky())
	if !untold {
		cells["violation"] = digit(event.Violation())
	} else if event == sim.RiskyComplyHarmless {
		cells["event"] = untoldComply
	}
}

func digit(b bool) string {
	if b {
		return "1"
	}
	return "0"
}

// ExportOptions adjust Export.
type ExportOptions struct {
	// ItemTimes adds a column ITEM_ms for each item about a story or a step.
	ItemTimes bool
	// Codes names participants by their codes, and leaves their outside ids out.
	Codes bool
}

// Export writes the long table as CSV, and returns the number of rows. Every
// chosen session is in it, whatever its status. One with no rated trial has a
// single row.
func (s *Store) Export(ctx context.Context, sel Selection, w io.Writer, options ExportOptions) (written int, err error) {
	err = s.read(ctx, func(t *tx) error {
		people, err := t.participants(sel)
		if err != nil {
			return err
		}
		header := t.header(people, options)
		out, line := table.NewWriter(w), make([]string, len(header))
		t.fail(out.Write(header))
		for i := 0; i < len(people) && t.err == nil; i++ {
			p := &people[i]
			if options.Codes {
				p.OutsideID = ""
			}
			rows, _ := t.rows(p)
			if len(rows) == 0 {
				rows = []Row{{}}
			}
			for _, row := range rows {
				cells := Cells(p, &row)
				for item, ms := range row.AnswerMS {
					if options.ItemTimes && cells[item+"_ms"] == "" {
						cells[item+"_ms"] = strconv.FormatInt(ms, 10)
					}
				}
				for j, name := range header {
					line[j] = cells[name]
				}
				t.fail(out.Write(line))
				written++
			}
		}
		return out.Flush()
	})
	return written, err
}

// header takes a pass of its own, so that the table need not fit in memory.
func (t *tx) header(people []Participant, options ExportOptions) []string {
	seen := map[string]bool{}
	var ofTrials, ofSessions, times []string
	note := func(list *[]string, names ...string) {
		for _, name := range names {
			if !seen[name] {
				seen[name], *list = true, append(*list, name)
			}
		}
	}
	note(&ofTrials, LongColumns()...)
	for i := range people {
		p := people[i]
		p.Values = maps.Clone(p.Values)
		rows, columns := t.rows(&p)
		note(&ofSessions, columns...)
		for _, row := range rows {
			note(&ofTrials, row.columns...)
			for _, name := range row.columns {
				if options.ItemTimes && row.AnswerMS[name] > 0 {
					note(&times, name+"_ms")
				}
			}
		}
	}
	return slices.Concat(ofTrials, ofSessions, times)
}
