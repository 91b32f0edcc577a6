package table

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Options settle what a file leaves open. The zero value detects everything.
type Options struct {
	// Delimiter separates the cells. Zero detects comma, semicolon, tab or pipe.
	Delimiter rune
	// Decimal is the decimal mark, '.' or ','. Zero detects it.
	Decimal rune
	// Expect lists column names that the caller will look for. They help to
	// find the header under a title, and need not all be there.
	Expect []string
}

func (o Options) check() error {
	if d := o.Delimiter; d != 0 && (!utf8.ValidRune(d) || strings.ContainsRune("\"\r\n\ufffd", d) || unicode.IsLetter(d) || unicode.IsDigit(d)) {
		return fmt.Errorf("%q cannot separate columns; give --delimiter a character such as ',' or ';'", d)
	}
	if d := o.Decimal; d != 0 && d != '.' && d != ',' {
		return fmt.Errorf("%q is not a decimal mark; give --decimal '.' or ','", d)
	}
	return nil
}

// A Reader reads one table, once. It is not safe for concurrent use.
type Reader struct {
	layout
	name     string
	columns  []string
	places   []int            // where in a record each column is
	byKey    map[string][]int // columns by folded name
	decimals decimals
	split    splitter
	err      error     // what ended the rows
	file     io.Closer // nil unless Open opened it
}

// Open opens the file and reads its header. The caller must close the Reader.
func Open(path string, opts Options) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := readFile(file, opts)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	r.file = file
	return r, nil
}

func readFile(file *os.File, opts Options) (*Reader, error) {
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s: this is a folder; name the CSV file in it", file.Name())
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%s: %w", file.Name(), errTooLarge)
	}
	return NewReader(file.Name(), file, opts)
}

// NewReader reads the header from r. The name stands for the file in errors.
func NewReader(name string, r io.Reader, opts Options) (*Reader, error) {
	if err := opts.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text, err := decode(&cappedReader{r, maxFileBytes})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	lines := scanLines(name, text)
	sample, err := readSample(lines)
	if err != nil {
		return nil, err
	}
	found, err := findLayout(name, sample, opts)
	if err != nil {
		return nil, err
	}

	t := &Reader{layout: found, name: name, byKey: map[string][]int{}}
	for place, column := range t.header.cells {
		if column != "" {
			key := fold(column)
			t.byKey[key] = append(t.byKey[key], len(t.columns))
			t.columns = append(t.columns, column)
			t.places = append(t.places, place)
		}
	}
	body := sample[t.header.lastLine:]
	t.split = splitter{name: name, delimiter: t.delimiter, next: replay(body, lines), rowEnd: sample[t.header.lastLine-1].end}
	t.decimals = findDecimals(body, t.delimiter, t.places, opts.Decimal)
	return t, nil
}

// Close closes the file that [Open] opened. It leaves the source given to
// [NewReader] open.
func (r *Reader) Close() error {
	file := r.file
	if file == nil {
		return nil
	}
	r.file = nil
	return file.Close()
}
