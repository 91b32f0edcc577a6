package report

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/spec"
)

// freeText returns the items in which a participant may have written anything.
func (r *Report) freeText() (names []string) {
	for _, file := range r.files() {
		for _, b := range file.Blocks {
			for _, it := range b.Items {
				if it.Type == spec.FreeText {
					names = distinct(names, it.Name)
				}
			}
		}
	}
	return names
}

// shareable returns the columns that are known to hold no names or free text. An
// import's own columns could hold either, so they are not among them.
func (r *Report) shareable() []string {
	columns := data.LongColumns()
	for _, file := range r.files() {
		ofTrials, ofSessions := file.Columns()
		columns = slices.Concat(columns, ofTrials, ofSessions)
	}
	free := r.freeText()
	return slices.DeleteFunc(columns, func(name string) bool { return slices.Contains(free, name) })
}

func (r *Report) readExport(ctx context.Context) error {
	var whole, kept bytes.Buffer
	if _, err := r.store.Export(ctx, r.request.Selection, &whole, data.ExportOptions{Codes: true}); err != nil {
		return err
	}
	// The cells are already guarded against spreadsheets, so they are copied as they are.
	in, out, shareable := csv.NewReader(&whole), csv.NewWriter(&kept), r.shareable()
	var keep []int
	for {
		record, err := in.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("the export: %w", err)
		}
		if keep == nil {
			for i, name := range record {
				if slices.Contains(shareable, name) {
					keep = append(keep, i)
				}
			}
		}
		for to, from := range keep {
			record[to] = record[from]
		}
		if err := out.Write(record[:len(keep)]); err != nil {
			return err
		}
	}
	out.Flush()
	r.export, r.DataHash = kept.Bytes(), fmt.Sprintf("%x", sha256.Sum256(kept.Bytes()))
	return out.Error()
}
