package engine_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine"
)

// exampleFiles stands in for os.DirFS.
var exampleFiles = fstest.MapFS{
	"infra/main.tf": {Data: []byte(`variable "sizes" { default = { logs = 10 } }

data "google_client_config" "me" {}

resource "google_compute_disk" "data" {
  for_each = var.sizes
  name     = each.key
  size     = each.value
  zone     = data.google_client_config.me.zone
}
`)},
	"infra/prod.tfvars": {Data: []byte("sizes = { logs = 200, index = 50 }\n")},
}

// Load a module, evaluate all its layers, and ask where a value came from.
func Example() {
	ctx := context.Background()
	project, err := engine.Open(exampleFiles, engine.Options{Dir: "infra", Inputs: []engine.Input{{VarFile: "prod.tfvars"}}}).Load(engine.AsTyped)
	if err != nil {
		log.Fatal(err)
	}
	snapshot, err := project.Last(ctx)
	if err != nil {
		log.Fatal(err)
	}
	leaves, err := snapshot.Why(ctx, `google_compute_disk.data["logs"].size`)
	if err != nil {
		log.Fatal(err)
	}
	size := leaves[0]
	fmt.Println(size.Value, "from", size.Origins[0].Place)
	fmt.Println("overrides", size.Overridden[0].Value, "from", size.Overridden[0].Place)
	// Output:
	// 200 from prod.tfvars:1
	// overrides 10 from main.tf:1
}

// See what one layer changes.
func ExampleDiff() {
	ctx := context.Background()
	project, err := engine.Open(exampleFiles, engine.Options{Dir: "infra", Inputs: []engine.Input{{VarFile: "prod.tfvars"}}}).Load(engine.AsTyped)
	if err != nil {
		log.Fatal(err)
	}
	defaults, err := project.At(ctx, 0)
	if err != nil {
		log.Fatal(err)
	}
	prod, err := project.At(ctx, 1)
	if err != nil {
		log.Fatal(err)
	}
	changes, err := engine.Diff(ctx, defaults, prod)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range changes {
		fmt.Println(change.Kind, change.Address)
	}
	// Output:
	// added google_compute_disk.data["index"]
	// changed google_compute_disk.data["logs"]
	// changed var.sizes
}

// Supply a value that cannot be known offline. The first project stays as it was.
func ExampleProject_WithAssumption() {
	ctx := context.Background()
	project, err := engine.Open(exampleFiles, engine.Options{Dir: "infra"}).Load(engine.AsTyped)
	if err != nil {
		log.Fatal(err)
	}
	assumed, err := project.WithAssumption(`data.google_client_config.me.zone="europe-west1-b"`)
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range []*engine.Project{project, assumed} {
		snapshot, err := p.At(ctx, 0)
		if err != nil {
			log.Fatal(err)
		}
		result, err := snapshot.Eval(ctx, `google_compute_disk.data["logs"].zone`, engine.Scope{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Value)
	}
	// Output:
	// (unknown)
	// "europe-west1-b"
}
