package power

import "testing"

func BenchmarkOneStudy(b *testing.B) {
	s, random := setUp(b, bundled(b, "refusal"), "", 0.9, 1, 0.5, 0.5), seeded()
	for b.Loop() {
		if _, _, err := s.test(b.Context(), s.frame(s.draw(120, random)), s.Formula); err != nil {
			b.Fatal(err)
		}
	}
}
