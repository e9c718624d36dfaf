package engine_test

import (
	"iter"
	"path"
	"slices"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// moduleDir is where archiveFS puts a module, so that ../ leads somewhere.
const moduleDir = "work/module"

func archiveFS(archive string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		fsys[pathIn(file.Name)] = &fstest.MapFile{Data: file.Data}
	}
	return fsys
}

func pathIn(name string) string { return path.Join(moduleDir, name) }

// open loads a module from a txtar archive.
func open(t testing.TB, archive string, options engine.Options) *engine.Project {
	t.Helper()
	options.Dir = moduleDir
	project, err := engine.Open(archiveFS(archive), options).Load(engine.AsTyped)
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func at(t testing.TB, project *engine.Project, layer int) *engine.Snapshot {
	t.Helper()
	s, err := project.At(t.Context(), layer)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func last(t testing.TB, project *engine.Project) *engine.Snapshot {
	t.Helper()
	return at(t, project, len(project.Layers())-1)
}

func errorsOf(s *engine.Snapshot) []model.Diagnostic {
	return slices.DeleteFunc(slices.Clone(s.Diagnostics), func(d model.Diagnostic) bool { return d.Severity != model.Error })
}

// why gives the provenance of an address that is one leaf.
func why(t testing.TB, s *engine.Snapshot, address string) model.Provenance {
	t.Helper()
	leaves, err := s.Why(t.Context(), address)
	if err != nil || len(leaves) != 1 {
		t.Fatalf("why %s: %d leaves, %v", address, len(leaves), err)
	}
	return leaves[0]
}

// places gives the distinct file:line of some origins, sorted.
func places(origins []model.Origin) (all []string) {
	for _, origin := range origins {
		if !origin.Place.IsZero() {
			all = append(all, origin.Place.String())
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// allLeaves yields each leaf of every named value and resource, by address.
func allLeaves(s *engine.Snapshot) iter.Seq2[string, model.Value] {
	return func(yield func(string, model.Value) bool) {
		for block := range s.Root.All() {
			values := []model.Instance{{Address: block.Address, Value: block.Value}}
			if block.IsResource() {
				values = block.Instances
			}
			for _, whole := range values {
				for path, leaf := range whole.Value.Leaves() {
					if !yield(whole.Address+path, leaf) {
						return
					}
				}
			}
		}
	}
}

func wantValue(t testing.TB, s *engine.Snapshot, address, want string) {
	t.Helper()
	if got := why(t, s, address).Value.String(); got != want {
		t.Errorf("%s is %s, want %s", address, got, want)
	}
}

// must fails the test at an error, and otherwise passes a value on.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
