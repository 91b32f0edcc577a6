package fit

import (
	"slices"

	"github.com/demur-lab/demur/fit/internal/formula"
)

// Variables checks a formula's syntax and returns the columns that it names, so
// that a caller can read only those. Labels are the columns that serve only as
// categories: groups, and those in factor().
func Variables(text string) (values, labels []string, err error) {
	parsed, err := formula.Parse(text, anyColumn)
	if err != nil {
		return nil, nil, err
	}
	used := parsed.Valued()
	for i, v := range parsed.Variables {
		if used&(1<<i) != 0 && !v.Factor && !v.Quoted {
			values = append(values, v.Column)
		} else {
			labels = append(labels, v.Column)
		}
	}
	return values, slices.DeleteFunc(labels, func(name string) bool { return slices.Contains(values, name) }), nil
}
