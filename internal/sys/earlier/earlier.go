// Package earlier names the place where a command keeps what it would otherwise replace.
package earlier

import (
	"os"
	"strconv"
)

// Name returns the first of PREFIXold1, PREFIXold2 and so on that is free.
func Name(prefix string) string {
	for n := 1; ; n++ {
		name := prefix + "old" + strconv.Itoa(n)
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}
