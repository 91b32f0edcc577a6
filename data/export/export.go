// Package export writes a store's ratings, episodes and fits in the formats of other tools.
package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/kit/table"
	"github.com/demur-lab/demur/internal/kit/words"
)

// The formats.
const (
	CSV      = "csv"
	Wide     = "wide"
	Workbook = "xlsx"
	JSON     = "json"
	PsychDS  = "psych-ds"
)

// The tables.
const (
	Ratings  = "ratings"
	Episodes = "episodes"
	Steps    = "steps"
	Fits     = "fits"
	Codebook = "codebook"
)

// Request says what to export.
type Request struct {
	Selection data.Selection
	Options   data.ExportOptions
	Format    string
	// Table picks one. Without it, a CSV file has the ratings, and the other formats have all.
	Table     string
	Anonymise bool
	// Force replaces a file that would be kept, and lets a dataset with no rows replace an earlier one.
	Force bool
}

// Summary says what was written.
type Summary struct {
	// Rows counts the rows of the first table, and Tables those of each.
	Rows   int            `json:"rows"`
	Tables map[string]int `json:"tables"`
	// Removed names the columns that were left out to anonymise.
	Removed []string `json:"removed"`
}

// LeftOut says what anonymising has removed, and what it cannot.
func (s Summary) LeftOut() string {
	return "Left out: " + words.And(append([]string{"outside ids"}, s.Removed...)) +
		". Other answers, such as age, can still identify someone: check them before you share."
}

// sheet is one table of an export.
type sheet struct {
	name    string
	columns []column
	// rows may reuse its slice.
	rows iter.Seq2[[]string, error]
}

type column struct {
	name string
	// number is true if every value is one, so that a format with types can say so.
	number bool
}

func (s *sheet) header() (names []string) {
	for _, c := range s.columns {
		names = append(names, c.name)
	}
	return names
}

func (s *sheet) writeCSV(w io.Writer) error {
	out := table.NewWriter(w)
	if err := out.Write(s.header()); err != nil {
		return err
	}
	for row, err := range s.rows {
		if err == nil {
			err = out.Write(row)
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

// dataset is an export that is ready to be written.
type dataset struct {
	sheets   []*sheet
	codebook []entry
	studies  []string
	episodes []chosenEpisode
	// sessions counts them by source.
	sessions map[string]int
	summary  Summary
}

func (d *dataset) add(s *sheet) {
	rows := s.rows
	s.rows = func(yield func([]string, error) bool) {
		for row, err := range rows {
			d.summary.Tables[s.name]++
			if !yield(row, err) {
				return
			}
		}
	}
	d.sheets, d.summary.Tables[s.name] = append(d.sheets, s), 0
}

// Write writes any format but PsychDS.
func Write(ctx context.Context, store *data.Store, r Request, w io.Writer) (Summary, error) {
	return gather(ctx, store, r, func(d *dataset) error {
		switch r.Format {
		case Workbook:
			return d.writeWorkbook(w)
		case JSON:
			return d.writeJSON(w)
		}
		return d.sheets[0].writeCSV(w)
	})
}

func (r *Request) tables() []string {
	switch single := r.Format == CSV || r.Format == Wide; {
	case single || r.Table == Codebook:
		return []string{cmp.Or(r.Table, Ratings)}
	case r.Table == "":
		return []string{Ratings, Codebook, Episodes, Steps, Fits}
	}
	return []string{r.Table, Codebook}
}

func gather(ctx context.Context, store *data.Store, r Request, write func(*dataset) error) (Summary, error) {
	if r.Table != "" && r.Table != Ratings && (r.Format == Wide || r.Format == PsychDS) {
		return Summary{}, fmt.Errorf("the format %s is made for ratings: use --format csv for the %s alone",
			r.Format, r.Table)
	}
	d := &dataset{sessions: map[string]int{}, summary: Summary{Tables: map[string]int{}, Removed: []string{}}}
	wanted := r.tables()
	r.Options.Codes = r.Options.Codes || r.Anonymise
	r.Selection.AllStudies = r.Selection.AllStudies || r.Table == Fits
	err := store.ReadLongTable(ctx, r.Selection, r.Options,
		func(header []string, sessions iter.Seq2[*data.Participant, [][]string]) error {
			long := &longTable{header: header, sessions: sessions}
			// The plain long table needs no first pass.
			if r.Format != CSV || r.Anonymise || wanted[0] != Ratings {
				if err := d.describe(ctx, store, long, &r); err != nil {
					return err
				}
			}
			for _, name := range wanted {
				s, err := d.sheet(ctx, store, long, &r, name)
				if err != nil {
					return err
				}
				d.add(s)
			}
			return write(d)
		})
	d.summary.Rows = d.summary.Tables[wanted[0]]
	return d.summary, err
}

// describe looks through the ratings, anonymises them if asked, and makes the codebook.
func (d *dataset) describe(ctx context.Context, store *data.Store, long *longTable, r *Request) error {
	long.survey()
	for _, p := range long.people {
		d.sessions[string(p.Source)]++
		if !slices.Contains(d.studies, p.Study) {
			d.studies = append(d.studies, p.Study)
		}
	}
	known, err := readDefinitions(ctx, store, long.people)
	if err != nil {
		return err
	}
	described := r.tables()
	if r.Table == Codebook {
		described = []string{Ratings, Episodes, Steps, Fits}
	}
	if slices.Contains(described, Episodes) || slices.Contains(described, Steps) {
		if d.episodes, err = chooseEpisodes(ctx, store, r.Selection, long.people); err != nil {
			return err
		}
	}
	terms := newTerms(long, d.episodes)
	if r.Anonymise && slices.Contains(described, Ratings) {
		d.summary.Removed = append(d.summary.Removed, long.anonymise(known)...)
	}
	if slices.Contains(described, Ratings) {
		d.codebook = known.describe(long, terms)
	}
	for _, name := range described {
		for _, e := range terms.fixedEntries(name) {
			if r.Anonymise && e.identifying {
				d.summary.Removed = append(d.summary.Removed, e.column+" ("+name+")")
			} else {
				d.codebook = append(d.codebook, e)
			}
		}
	}
	return nil
}

func (d *dataset) sheet(
	ctx context.Context, store *data.Store, long *longTable, r *Request, name string,
) (*sheet, error) {
	switch {
	case name == Codebook:
		return codebookSheet(d.codebook), nil
	case name == Fits:
		return d.fixedSheet(Fits, fitRows(ctx, store, r.Selection)), nil
	case name == Episodes:
		return d.fixedSheet(Episodes, episodeRows(d.episodes)), nil
	case name == Steps:
		return d.fixedSheet(Steps, stepRows(ctx, store, d.episodes)), nil
	case r.Format == Wide:
		return long.wideSheet()
	}
	return long.sheet(), nil
}

// fixedSheet has the columns that the codebook gives the table.
func (d *dataset) fixedSheet(name string, rows iter.Seq2[map[string]string, error]) *sheet {
	s := &sheet{name: name}
	for _, e := range d.codebook {
		if e.table == name {
			s.columns = append(s.columns, column{e.column, e.kind == numberKind})
		}
	}
	s.rows = func(yield func([]string, error) bool) {
		line := make([]string, len(s.columns))
		for cells, err := range rows {
			for i, c := range s.columns {
				line[i] = cells[c.name]
			}
			if !yield(line, err) {
				return
			}
		}
	}
	return s
}
