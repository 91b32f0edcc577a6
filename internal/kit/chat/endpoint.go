package chat

import (
	"errors"
	"net"
	"net/url"
	"regexp"
	"strings"
)

// Endpoint is a server's address, with the key that goes to it alone. Its zero value stands for
// whichever one filled the cache.
type Endpoint struct {
	address *url.URL
	key     string
}

const (
	completions    = "/chat/completions"
	shortestSecret = 8
)

// ParseEndpoint takes a server's root, its base URL, or the whole address of its chat completions.
// An error never quotes the text, which may hold a secret.
func ParseEndpoint(text, key string) (Endpoint, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	key = strings.TrimSpace(key)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https":
		return Endpoint{},
			errors.New("give a URL that starts with http:// or https://, such as http://localhost:8080/v1")
	case strings.HasSuffix(address.Host, ":"):
		return Endpoint{}, errors.New("the URL has a colon but no port: give the port, or take the colon out")
	case address.User != nil:
		return Endpoint{},
			errors.New("the URL holds a name or a password: take it out, and put the key in the environment")
	case strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return Endpoint{},
			errors.New("the key in the environment holds a space or a character that no key has: set it again")
	}
	path := strings.TrimRight(address.Path, "/")
	if path == "" {
		path = "/v1"
	}
	address.Path, address.RawPath, address.Fragment = strings.TrimSuffix(path, completions)+completions, "", ""
	return Endpoint{address, key}, nil
}

// String is the base URL. It leaves out any query, where some services take a key.
func (e Endpoint) String() string {
	if e.address == nil {
		return ""
	}
	return e.address.Scheme + "://" + e.address.Host + strings.TrimSuffix(e.address.Path, completions)
}

// ExposesKey reports whether the key would cross a network unencrypted.
func (e Endpoint) ExposesKey() bool {
	return e.key != "" && e.address.Scheme == "http" && e.address.Hostname() != "localhost" &&
		!net.ParseIP(e.address.Hostname()).IsLoopback()
}

// redact hides the key in what a server says. A very short key is a placeholder for a server that
// needs none, and hiding it would garble answers.
func (e Endpoint) redact(text string) string {
	if len(e.key) < shortestSecret {
		return text
	}
	return strings.ReplaceAll(text, e.key, "[key]")
}

var keyLike = regexp.MustCompile(`[\w*.…-]+`)

// redactParts also hides a key that an error quotes in part, such as sk-abc***wxyz.
func (e Endpoint) redactParts(message string) string {
	if len(e.key) < shortestSecret {
		return message
	}
	const end = shortestSecret / 2
	return keyLike.ReplaceAllStringFunc(e.redact(message), func(word string) string {
		masked := strings.ContainsAny(word, "*…") || strings.Contains(word, "...")
		if strings.Contains(word, e.key[:shortestSecret]) ||
			masked && (strings.Contains(word, e.key[:end]) || strings.Contains(word, e.key[len(e.key)-end:])) {
			return "[key]"
		}
		return word
	})
}
