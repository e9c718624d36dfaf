package cli

import (
	"runtime"
	"syscall"
)

// PreferHugePages asks Linux to back the next bytes of the heap with huge pages. Page faults otherwise take
// a quarter of a short run. A program may call it once, before Run. On other systems it does nothing.
func PreferHugePages(bytes int) {
	// The block is never touched, and is freed for the heap to grow into.
	_ = syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) // a kernel may have none
	runtime.GC()
}
