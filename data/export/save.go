package export

import (
	"context"
	"io"

	"github.com/demur-lab/demur/data"
	"github.com/demur-lab/demur/internal/kit/atomicfile"
)

// Save writes an export to a path, whole or not at all. See atomicfile.Replace for what it keeps.
func Save(ctx context.Context, store *data.Store, r Request, path string) (summary Summary, err error) {
	if r.Format == PsychDS {
		return WriteFolder(ctx, store, r, path)
	}
	err = atomicfile.Replace(path, r.Force, func(w io.Writer) (err error) {
		summary, err = Write(ctx, store, r, w)
		if err == nil && summary.Rows == 0 && !r.Force && atomicfile.Holds(path) {
			return ErrNothing(path)
		}
		return err
	})
	return summary, err
}
