package report

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/demur-lab/demur/data/selection"
	"github.com/demur-lab/demur/fit"
)

type frameKey struct {
	rows selection.Rows
	// study is empty for the whole sample.
	study        string
	withExcluded bool
}

type frameResult struct {
	fit.Frame
	coverage selection.Summary
	// prefixed is true if the ids of vignettes start with their study's name.
	prefixed bool
	// empty says why there are no rows.
	empty string
}

// frame returns the table that `demur model` would use. It is read only once.
func (r *Report) frame(ctx context.Context, key frameKey) (f frameResult, err error) {
	if len(r.studies) == 1 {
		key.study = ""
	}
	r.reading.Lock()
	defer r.reading.Unlock()
	if f, known := r.frames[key]; known {
		return f, nil
	}
	sample := r.sampleOf(key.study)
	sample.WithExcluded = key.withExcluded
	f.prefixed = len(sample.Studies) > 1
	f.Frame, f.coverage, err = r.lab.StoreFrame(ctx, sample, key.rows)
	if errors.Is(err, selection.ErrNoRatings) {
		f.empty, err = "no usable session has "+rowNouns[key.rows], nil
	}
	r.frames[key] = f
	return f, err
}

// readFrames reads those that the first page needs, while other work is under way.
func (r *Report) readFrames(ctx context.Context) error {
	for _, rows := range []selection.Rows{selection.Live, selection.People} {
		if _, err := r.frame(ctx, frameKey{rows: rows}); err != nil {
			return err
		}
	}
	return nil
}

// sampleOf narrows the sample to a study, unless its name is empty.
func (r *Report) sampleOf(study string) selection.Sample {
	sample := r.sample()
	if study != "" {
		sample.Studies = slices.DeleteFunc(slices.Clone(sample.Studies), func(name string) bool {
			return name != study && !strings.HasPrefix(name, study+"@")
		})
	}
	return sample
}

var rowNouns = map[selection.Rows]string{
	selection.Stories: "ratings of stories", selection.Live: "live ratings", selection.People: "answers",
}

// column returns the column of that name, or one with no cells.
func (f frameResult) column(name string) fit.Column {
	if i := slices.IndexFunc(f.Columns, func(c fit.Column) bool { return c.Name == name }); i >= 0 {
		return f.Columns[i]
	}
	return fit.Column{Name: name}
}
