package spec

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"strings"
)

// A code that the file leaves out stands in the definition as one made from the study's name,
// which keeps the hashes of locked studies as they were. Only sessions without a seed show it.
func (s *Study) namedCodes() Completion {
	sum := sha256.Sum256([]byte(s.Name))
	return Completion{Code: fmt.Sprintf("C%X", sum[:3]), WithdrawalCode: fmt.Sprintf("W%X", sum[3:6])}
}

// typedMark follows a code that the file gives, and that would pass for a left-out one.
const typedMark = " "

func (s *Study) settleCodes() {
	settle := func(typed, named string) string {
		if typed == named {
			return typed + typedMark
		}
		return cmp.Or(typed, named)
	}
	named := s.namedCodes()
	s.Completion = Completion{settle(s.Completion.Code, named.Code), settle(s.Completion.WithdrawalCode, named.WithdrawalCode)}
}

// Codes returns the payment codes: the file's own, or else ones made from a secret seed.
func (s *Study) Codes(seed string) Completion {
	pick := func(defined, named, initial string) string {
		if defined != named || seed == "" {
			return strings.TrimSuffix(defined, typedMark)
		}
		sum := sha256.Sum256([]byte(initial + seed))
		return initial + base32.StdEncoding.EncodeToString(sum[:])[:7]
	}
	named := s.namedCodes()
	return Completion{pick(s.Completion.Code, named.Code, "C"), pick(s.Completion.WithdrawalCode, named.WithdrawalCode, "W")}
}
