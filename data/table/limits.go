package table

import (
	"fmt"
	"io"
)

// The limits lie far above real use. They make a wrong file fail quickly
// instead of filling memory.
const (
	maxFileBytes int64 = 4 << 30
	maxRowBytes        = 16 << 20 // and so also of a line or a cell
	maxColumns         = 50_000
)

// How much of the file is read ahead to work out its form.
const (
	sampleBytes   = 1 << 20
	sampleLines   = 50_000
	sampleRecords = 100
)

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d GiB; split it into smaller files", maxFileBytes>>30)

// cappedReader fails past its limit, where io.LimitReader would pass a cut
// file off as a whole one.
type cappedReader struct {
	r    io.Reader
	left int64
}

func (c *cappedReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if c.left -= int64(n); c.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}
