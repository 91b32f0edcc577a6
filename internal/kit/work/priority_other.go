//go:build !linux

package work

// lowerPriority does nothing on these systems, so the work competes as an equal.
func lowerPriority() {}
