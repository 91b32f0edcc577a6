//go:build unix

package e2e

import (
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
)

// listSources ties a cached result to every source file's size and time, since Go's test
// cache cannot see that the program is built. It counts only when called from a test.
var listSources = sync.OnceValue(func() error {
	return filepath.WalkDir("../..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() != ".." && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
})
