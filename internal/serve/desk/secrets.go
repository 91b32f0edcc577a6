package desk

import (
	"crypto/rand"
	"regexp"
	"strings"
)

// A secret says what it is, so that a mistyped one cannot pass for a login name.
const (
	KeyPrefix        = "key-"
	InvitationPrefix = "invite-"
)

// NewKey returns 130 random bits that resume a session.
func NewKey() string { return KeyPrefix + strings.ToLower(rand.Text()) }

// NewInvitation returns as many that begin one.
func NewInvitation() string { return InvitationPrefix + strings.ToLower(rand.Text()) }

var keyPattern = regexp.MustCompile(`(` + KeyPrefix + `|` + InvitationPrefix + `)[a-z2-7]{26,64}`)

// KeyFor returns the key of a newcomer. An invitation is its holder's key, so that their link also resumes.
func KeyFor(invitation string) string {
	if IsInvitation(invitation) && FindKey(invitation) == invitation {
		return invitation
	}
	return NewKey()
}

// IsInvitation tells one from another key.
func IsInvitation(key string) bool { return strings.HasPrefix(key, InvitationPrefix) }

// FindKey returns the key in a text, such as a pasted link or command, or "".
func FindKey(text string) string { return keyPattern.FindString(strings.ToLower(text)) }
