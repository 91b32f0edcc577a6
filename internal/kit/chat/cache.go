package chat

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/demur-lab/demur/internal/kit/plaintext"
	"github.com/demur-lab/demur/internal/kit/private"
	"github.com/demur-lab/demur/internal/kit/versioned"
)

const (
	cacheFormat  = "demur-calls"
	cacheVersion = 1
	// maxEntry leaves room for a response in which every byte is escaped.
	maxEntry = 8 * maxResponse
)

// call is all that a reply depends on, apart from the endpoint.
type call struct {
	request
	Repeat int `json:"repeat"`
}

func (c call) key() string {
	encoded, _ := json.Marshal(c) // it holds only text and finite numbers
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}

// entry is a line of the cache.
type entry struct {
	Endpoint string `json:"endpoint"`
	call
	Reply reply `json:"reply"`
}

// cache is a file of JSON lines that only grows, so several runs can share it.
type cache struct {
	path string
	mu   sync.Mutex
	// replies go by endpoint and key. The newest for each key is also under the empty endpoint.
	replies map[[2]string]reply
}

func readCache(path string) (*cache, error) {
	c := &cache{path: path, replies: map[[2]string]reply{}}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	if err := c.read(file); err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return c, nil
}

func (c *cache) read(r io.Reader) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxEntry)
	for headed := false; lines.Scan(); {
		line := bytes.TrimSpace(plaintext.Decode(lines.Bytes()))
		var header versioned.Stamp
		var e entry
		switch {
		case len(line) == 0:
		case headed:
			// A line that a crash cut short is passed over, and its question is asked again.
			if json.Unmarshal(line, &e) == nil && e.Messages != nil && e.Reply.lasting() {
				c.keep(e.key(), e)
			}
		case json.Unmarshal(line, &header) != nil || header.Format != cacheFormat:
			return errors.New("is not a cache of demur's in UTF-8, and is left as it is: give --cache another name")
		default:
			if err := versioned.Check("has version", header.Version, cacheVersion); err != nil {
				return err
			}
			headed = true
		}
	}
	if lines.Err() != nil {
		return fmt.Errorf("cannot be read (%w): give --cache another name", lines.Err())
	}
	return nil
}

func (c *cache) keep(key string, e entry) {
	c.replies[[2]string{e.Endpoint, key}], c.replies[[2]string{"", key}] = e.Reply, e.Reply
}

func (c *cache) find(endpoint, key string) (reply, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	got, kept := c.replies[[2]string{endpoint, key}]
	return got, kept
}

func (c *cache) has(endpoint, key string) bool {
	_, kept := c.find(endpoint, key)
	return kept
}

// prepare finds out that the file cannot be written before a call is paid for.
func (c *cache) prepare() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.append(nil)
}

func (c *cache) add(key string, e entry) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keep(key, e)
	return c.append(&e)
}

// append has the entry on disk when it returns.
func (c *cache) append(e *entry) error {
	file, err := os.OpenFile(c.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("cannot keep the model's replies (%w): give --cache another name", err)
	}
	var text bytes.Buffer
	lines, last := json.NewEncoder(&text), []byte{0}
	lines.SetEscapeHTML(false)
	size, err := file.Seek(0, io.SeekEnd)
	if size == 0 {
		private.Restrict(c.path)
		err = cmp.Or(err, lines.Encode(versioned.Stamp{Format: cacheFormat, Version: cacheVersion}))
	} else {
		_, err = file.ReadAt(last, size-1)
		if last[0] != '\n' {
			text.WriteByte('\n')
		}
	}
	if e != nil {
		err = cmp.Or(err, lines.Encode(e))
	}
	if err == nil && text.Len() > 0 {
		_, err = file.Write(text.Bytes())
		err = cmp.Or(err, file.Sync())
	}
	return cmp.Or(err, file.Close())
}
