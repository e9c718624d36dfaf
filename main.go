// Tfpeel explores a Terraform module layer by layer, offline.
package main

import (
	"context"
	"os"

	"github.com/tfpeel/tfpeel/ui/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}
