package work

import (
	"golang.org/x/sys/unix"
)

// niceness gives a thread a tenth of the usual share. Much less would starve the work beside another busy program.
const niceness = 10

// lowerPriority acts on the calling thread alone. Where it is refused, the work only competes as an equal.
func lowerPriority() {
	_ = unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), min(19, nicenessNow()+niceness))
}

// nicenessNow undoes the system call's offset.
func nicenessNow() int {
	priority, _ := unix.Getpriority(unix.PRIO_PROCESS, unix.Gettid()) // a thread can always read its own
	return 20 - priority
}
