package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/demur-lab/demur/fit"
	"github.com/demur-lab/demur/internal/suggest"
)

// analyses checks that each planned formula can be read, and names columns that
// this study will have.
func (l *loader) analyses() {
	analyses := l.study.Analyses
	l.distinct(root.To("analyses"), len(analyses), func(i int) string { return analyses[i].Name })
	for i, analysis := range analyses {
		path := root.To("analyses", i, "formula")
		values, labels, err := fit.Variables(analysis.Formula)
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			l.Reportf(path, "%s", cause)
		}
		for _, name := range append(values, labels...) {
			if l.columns[name] == "" {
				l.Reportf(path, "this study has no column %.40q: %s", name, suggest.Remedy(name, slices.Sorted(maps.Keys(l.columns))))
			}
		}
	}
}
