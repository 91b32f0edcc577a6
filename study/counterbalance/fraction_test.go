package counterbalance

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/demur-lab/demur/internal/kit/testkit/thorough"

	"pgregory.net/rapid"
)

// even reports whether every combination of those dimensions' levels occurs equally often.
func even(f *Factorial, numbers []int, dimensions ...int) bool {
	counts, cells := map[int]int{}, 1
	for _, d := range dimensions {
		cells *= f.Levels[d]
	}
	for _, number := range numbers {
		cell := 0
		for _, d := range dimensions {
			cell = cell*f.Levels[d] + f.At(number)[d]
		}
		counts[cell]++
	}
	return !slices.ContainsFunc(slices.Collect(maps.Values(counts)),
		func(n int) bool { return n*cells != len(numbers) })
}

// These orthogonal arrays are known to exist (Hedayat, Sloane and Stufken 1999).
func TestKnownOrthogonalArraysAreFound(t *testing.T) {
	for _, c := range []struct {
		levels         []int
		size, strength int
	}{
		{[]int{3, 3, 3, 3}, 9, 2}, {[]int{2, 2, 2, 2}, 8, 3}, {[]int{2, 2, 2, 2, 2}, 16, 3},
		{[]int{2, 2, 2, 2, 2, 2, 2}, 12, 2}, {[]int{4, 4, 4}, 16, 2}, {[]int{2, 3, 3, 3}, 18, 2},
	} {
		f := &Factorial{Levels: c.levels}
		numbers := f.Fraction(f.Allowed(), c.size)
		for i := range c.levels {
			for j := range i {
				if !even(f, numbers, i, j) || c.strength == 3 && j > 0 && !even(f, numbers, i, j, 0) {
					t.Errorf("%v in %d: dimensions %d and %d are not orthogonal", c.levels, c.size, i, j)
				}
			}
		}
	}
}

func TestAFractionIsDistinctAndAllowed(t *testing.T) {
	thorough.Only(t)
	rapid.Check(t, func(t *rapid.T) {
		f := &Factorial{Levels: rapid.SliceOfN(rapid.IntRange(1, 4), 1, 5).Draw(t, "levels")}
		var rule [][]bool
		all := 1
		for _, count := range f.Levels {
			rule, all = append(rule, rapid.SliceOfN(rapid.Bool(), count, count).Draw(t, "marks")), all*count
		}
		f.Excluded = [][][]bool{rule}
		allowed := f.Allowed()
		for number := range all {
			marked := true
			for d, level := range f.At(number) {
				marked = marked && rule[d][level]
			}
			if slices.Contains(allowed, number) == marked {
				t.Fatalf("%v is marked: %t", f.At(number), marked)
			}
		}
		if len(allowed) < 2 {
			return
		}
		size := rapid.IntRange(2, min(12, len(allowed))).Draw(t, "size")
		numbers := f.Fraction(allowed, size)
		if len(slices.Compact(slices.Clone(numbers))) != size ||
			slices.ContainsFunc(numbers, func(n int) bool { return !slices.Contains(allowed, n) }) {
			t.Fatalf("of %v, it picked %v", allowed, numbers)
		}
	})
}

// A locked study's hash covers its fraction, so the search must never change.
func TestTheFractionOfALockedStudyStays(t *testing.T) {
	f := &Factorial{Levels: []int{4, 3, 3, 2, 5}}
	got := f.Fraction(f.Allowed(), 12)
	f.Deal(got, 4)
	if want := []int{86, 290, 301, 225, 349, 150, 43, 7, 262, 188, 149, 101}; !slices.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestEachDeckIsNearlyBalancedAndAllAreDealtOnce(t *testing.T) {
	f := &Factorial{Levels: []int{4, 3, 3, 3, 3, 2}}
	numbers := f.Fraction(f.Allowed(), 144)
	f.Deal(numbers, 12)
	b, dealt := Block{Conditions: 144, Scenarios: 5, Trials: 12, Decks: true}, map[int]bool{}
	for list := range b.Lists() {
		counts := map[[2]int]int{}
		for _, trial := range b.List(list, rand.New(rand.NewPCG(1, 1))) {
			dealt[trial.Condition] = true
			for d, level := range f.At(numbers[trial.Condition]) {
				counts[[2]int{d, level}]++
			}
		}
		for key, n := range counts {
			if share := 12 / f.Levels[key[0]]; n < share-1 || n > share+1 {
				t.Errorf("deck %d has level %d of dimension %d %d times", list, key[1], key[0], n)
			}
		}
	}
	if b.Lists() != 12 || len(dealt) != 144 {
		t.Errorf("%d lists deal %d combinations", b.Lists(), len(dealt))
	}
}
