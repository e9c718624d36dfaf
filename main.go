// Tfpeel explores a Terraform module layer by layer, offline.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/tfpeel/tfpeel/ui/cli"
)

func main() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		delayFirstCollection(256 << 20)
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

// delayFirstCollection turns the garbage collector off until memory reaches a size, which most commands never do.
// The first collection frees a dummy object, whose cleanup restores the usual settings.
func delayFirstCollection(bytes int64) {
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(bytes)
	cli.PreferHugePages(int(bytes / 2))
	runtime.AddCleanup(new(*int), func(struct{}) {
		if debug.SetMemoryLimit(-1) == bytes { // otherwise a command has chosen its own
			debug.SetGCPercent(percent)
			debug.SetMemoryLimit(limit)
		}
	}, struct{}{})
}
