//go:build unix

package data

import "golang.org/x/sys/unix"

// writable asks without opening the file: closing it would drop the locks that
// this process may hold on it.
func writable(path string) bool { return unix.Access(path, unix.W_OK) == nil }
