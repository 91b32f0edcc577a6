// Package quietterm keeps Bubble Tea from asking the terminal for its background
// colour at start-up, which takes 5 s on a terminal that does not answer.
//
// Go initialises a package as soon as its imports are ready. This one imports only
// os, so it runs before Bubble Tea, which then sees a dumb terminal and does not
// ask. Import nothing else here.
package quietterm

import "os"

var term, hadTerm = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") } // at worst, the start is slow

// Restore puts TERM back. Call it from a package that imports Bubble Tea.
func Restore() {
	if hadTerm {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
