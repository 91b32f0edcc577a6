package data

import "strings"

func insertInto(target string, columns, rows int) string {
	row := "(?" + strings.Repeat(",?", columns-1) + ")"
	return "INSERT INTO " + target + " VALUES " + row + strings.Repeat(","+row, rows-1)
}

// bulkRows is how many rows go in one statement. Each statement costs as much as several rows.
const bulkRows = 64

// bulk gathers the rows of one table.
type bulk struct {
	columns   int
	one, many string
	values    []any
}

func newBulk(target string, columns int) *bulk {
	return &bulk{columns: columns, one: insertInto(target, columns, 1), many: insertInto(target, columns, bulkRows)}
}

func (b *bulk) flush(t *tx) {
	values := b.values
	for size := bulkRows * b.columns; len(values) >= size; values = values[size:] {
		t.exec(b.many, values[:size]...)
	}
	for ; len(values) > 0; values = values[b.columns:] {
		t.exec(b.one, values[:b.columns]...)
	}
	b.values = b.values[:0]
}
