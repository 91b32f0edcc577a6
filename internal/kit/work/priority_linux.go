package work

import (
	"golang.org/x/sys/unix"
)

// lowerPriority acts on the calling thread alone. Where it is refused, the work only competes as an equal.
func lowerPriority() {
	const lowest = 19
	_ = unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), lowest)
}
