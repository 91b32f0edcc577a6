package fit

import (
	"slices"

	"github.com/demur-lab/demur/fit/internal/formula"
)

// Variables checks a formula's syntax and returns the columns that it names, so
// that a caller can read only those. Labels are the columns that serve only as
// categories: groups, and those in factor(). Any outcomes take the place of the
// formula's own, as in [Models].
func Variables(text string, outcomes ...string) (values, labels []string, err error) {
	parsed, err := formula.Parse(text, anyColumn)
	if err != nil {
		return nil, nil, err
	}
	for i, v := range parsed.Variables {
		columns := v.Columns()
		if i == 0 && len(outcomes) > 0 {
			others := slices.DeleteFunc(columns, func(name string) bool { return name == v.Column })
			columns = slices.Concat(outcomes, others)
		}
		if parsed.Valued()&(1<<i) != 0 && !v.Categorical() && !v.Quoted {
			values = append(values, columns...)
		} else {
			labels = append(labels, columns...)
		}
	}
	return values, slices.DeleteFunc(labels, func(name string) bool { return slices.Contains(values, name) }), nil
}
