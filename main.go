// Tfpeel explores a Terraform module layer by layer, offline.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/tfpeel/tfpeel/ui/cli"
)

func main() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		collectOnlyAt(256 << 20)
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

// collectOnlyAt turns the garbage collector off below a size, which most commands never reach, until half of that is live.
// Each collection frees a dummy object, whose cleanup looks at the heap.
func collectOnlyAt(bytes int64) {
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(bytes)
	cli.PreferHugePages(int(bytes / 2))
	var afterCollection func(struct{})
	afterCollection = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		switch metrics.Read(live); {
		case debug.SetMemoryLimit(-1) != bytes: // a command has chosen its own
		case int64(live[0].Value.Uint64()) < bytes/2:
			runtime.AddCleanup(new(*int), afterCollection, struct{}{})
		default:
			debug.SetGCPercent(percent)
			debug.SetMemoryLimit(limit)
		}
	}
	runtime.AddCleanup(new(*int), afterCollection, struct{}{})
}
