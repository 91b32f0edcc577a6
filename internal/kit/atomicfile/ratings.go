package atomicfile

import (
	"slices"
	"strings"

	"github.com/demur-lab/demur/internal/kit/table"
)

// losesRatings reports whether an export of ratings would give way to one that is not a later state of it: one that
// lacks a column, a source or a study, names its people otherwise, or is not anonymised where it was.
func losesRatings(earlier, later string) bool {
	kind := KindOf(earlier)
	if !slices.Contains([]Kind{longTable, wideTable, workbook, jsonExport}, kind) {
		return false
	}
	had := contentsOf(earlier, kind)
	if len(had.people) == 0 {
		return false
	}
	has := contentsOf(later, kind)
	for name := range had.names {
		if !has.names[name] {
			return true
		}
	}
	for person := range had.people {
		if has.people[person] { // the rest may have been erased
			return has.timed && !had.timed
		}
	}
	return true
}

// contents are those of an export's ratings. They are empty if it has none.
type contents struct {
	// names holds the columns, and the sources and studies as source=NAME and study=NAME.
	names, people map[string]bool
	// timed is true if it has clock times.
	timed bool
}

func contentsOf(path string, kind Kind) contents {
	c, options := contents{names: map[string]bool{}, people: map[string]bool{}}, table.Options{}
	if kind == workbook {
		options.Sheet = "ratings"
	}
	ratings, err := table.Open(path, options)
	if err != nil {
		return c
	}
	defer func() { _ = ratings.Close() }() // only read
	places, err := ratings.Require("participant", "source", "study")
	if err != nil {
		return c
	}
	for _, name := range ratings.Columns() {
		c.names[name], c.timed = true, c.timed || strings.HasPrefix(name, "shown_at")
	}
	for row, err := range ratings.Rows() {
		if err != nil {
			break
		}
		c.people[row.Text(places[0])] = true
		c.names["source="+row.Text(places[1])], c.names["study="+row.Text(places[2])] = true, true
	}
	return c
}
