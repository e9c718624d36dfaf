package session_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app/session"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// fixture runs a session's jobs only when told to, so that a test chooses their order.
type fixture struct {
	session.Session
	t       *testing.T
	files   fstest.MapFS
	pending []func()
	scene   *view.Scene
	errors  []error
}

func start(t *testing.T) *fixture {
	f := &fixture{t: t, files: fstest.MapFS{}}
	f.save("main.tf", `variable "n" { default = 1 }
variable "zone" { default = "a" }
resource "acme_server" "web" { count = var.n }`)
	f.save("two.tfvars", "n = 2")
	f.save("five.tfvars", "n = 5")
	inputs := []engine.Input{{VarFile: "two.tfvars"}, {VarFile: "five.tfvars"}}
	project, err := engine.Open(f.files, engine.Options{Dir: ".", Inputs: inputs}).Load(engine.AsTyped)
	if err != nil {
		t.Fatal(err)
	}
	f.Session = session.Session{
		Runner: f, Evaluated: func() {},
		Show: func(scene *view.Scene) { f.scene = scene },
		Fail: func(err error) { f.errors = append(f.errors, err) },
	}
	f.scene = &view.Scene{}
	if err := (session.Stack{Project: project, Layer: -1}).Evaluate(t.Context(), f.scene); err != nil {
		t.Fatal(err)
	}
	f.Reset(f.scene, session.Stack{Project: project, Layer: -1}.LayerBelow())
	f.expect("L2: 5 instances, +3 -0")
	return f
}

func (f *fixture) save(name, text string) { f.files[name] = &fstest.MapFile{Data: []byte(text)} }

func (f *fixture) Start(work func(context.Context) error, done func(error)) func() {
	cancelled := false
	f.pending = append(f.pending, func() {
		if !cancelled {
			done(work(f.t.Context()))
		}
	})
	return func() { cancelled = true }
}

// expect finishes all jobs, and checks the last scene shown.
func (f *fixture) expect(want string) {
	f.t.Helper()
	for len(f.pending) > 0 {
		job := f.pending[0]
		f.pending = f.pending[1:]
		job()
	}
	var added, changed, removed int
	if _, err := fmt.Sscanf(f.scene.Changes.Tally().String(), "+%d ~%d -%d", &added, &changed, &removed); err != nil {
		f.t.Fatal(err)
	}
	got := fmt.Sprintf("L%d: %d instances, +%d -%d", f.scene.Snapshot.Layer, f.scene.Snapshot.Instances, added, removed)
	if got != want || !f.scene.Problems.Complete {
		f.t.Fatalf("got %q, want %q; findings complete: %t; errors: %v", got, want, f.scene.Problems.Complete, f.errors)
	}
}

func override(address, value string) session.WhatIf {
	return session.WhatIf{Description: address, Change: func(p *engine.Project) (*engine.Project, error) {
		return p.WithOverride(address, value)
	}}
}

func TestLayersAreComparedWithTheOneBelowAndKept(t *testing.T) {
	f := start(t)
	top := f.scene
	f.SetLayer(0)
	f.SetLayer(1)
	f.expect("L1: 2 instances, +1 -0")
	f.SetLayer(99)
	if f.scene != top || len(f.pending) > 0 {
		t.Error("a visited layer was evaluated again")
	}
}

func TestWhatIfsApplyInOrderAndUndo(t *testing.T) {
	f := start(t)
	original := f.Project
	f.Try(override("var.n", "9"))
	f.Try(override("var.n", "7"))
	f.expect("L3: 7 instances, +0 -2")
	f.Undo()
	f.Undo()
	f.Undo()
	f.expect("L2: 5 instances, +0 -4")
	if f.Project != original || len(f.errors) != 1 {
		t.Errorf("want the original project and one undo too many, got errors %v", f.errors)
	}
}

func TestARefusedWhatIfChangesNothing(t *testing.T) {
	f := start(t)
	var refusal error
	whatIf := override("var.n", "(")
	whatIf.Refused = func(err error) { refusal = err }
	f.Try(whatIf)
	f.expect("L2: 5 instances, +3 -0")
	if refusal == nil || len(f.errors) > 0 || len(f.WhatIfs) > 0 {
		t.Errorf("refusal %v, errors %v, what-ifs %v", refusal, f.errors, f.WhatIfs)
	}
}

func TestUndoIsBoundedAndEndsAtTheRealProject(t *testing.T) {
	f := start(t)
	original := f.Project
	for range 40 {
		f.Try(override("var.n", "9"))
	}
	f.expect("L3: 9 instances, +0 -0")
	if len(f.WhatIfs) != 30 || f.WhatIfs[0].Before != original {
		t.Errorf("%d what-ifs are kept, or the first is lost", len(f.WhatIfs))
	}
}

func TestReloadKeepsTheLayerAndTheLastGoodProject(t *testing.T) {
	f := start(t)
	f.SetLayer(1)
	f.save("two.tfvars", "n = 4")
	f.Reload()
	f.expect("L1: 4 instances, +2 -0")

	f.save("two.tfvars", `n = "`)
	f.Reload()
	f.expect("L1: 4 instances, +2 -0")
	if f.ReloadError == nil || f.ReloadError.Place.File != "two.tfvars" {
		t.Fatalf("the reload's error is %+v", f.ReloadError)
	}

	f.save("two.tfvars", "n = 3")
	f.Reload()
	f.expect("L1: 3 instances, +1 -0")
	if f.ReloadError != nil {
		t.Error(f.ReloadError)
	}
}

func TestAReloadAndAWhatIfBothSurviveWhicheverEndsFirst(t *testing.T) {
	for _, first := range []string{"reload", "what-if"} {
		t.Run(first, func(t *testing.T) {
			f := start(t)
			f.save("five.tfvars", "n = 6")
			f.Reload()
			f.Try(override("var.zone", `"b"`))
			if first == "what-if" {
				slices.Reverse(f.pending)
				f.expect("L3: 6 instances, +1 -0")
			} else {
				f.expect("L3: 6 instances, +0 -0")
			}
			f.Undo()
			f.expect("L2: 6 instances, +0 -0")
		})
	}
}
