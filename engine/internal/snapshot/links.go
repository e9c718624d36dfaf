package snapshot

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/sync/semaphore"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/review"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// withDependencies gives the project that is evaluated: for a unit, the one that has the outputs of its dependencies.
func (set *Set) withDependencies(ctx context.Context) (*project.Loaded, error) {
	if linked := set.linked.Load(); linked != nil {
		return linked, nil
	}
	linked, err := set.project.WithDependencies(ctx)
	if err == nil {
		set.linked.CompareAndSwap(nil, linked) // two layers may get here at once, and all must use the same
	}
	return set.linked.Load(), err
}

// Settings are the project's, with the outputs of a unit's dependencies once it has been evaluated.
func (set *Set) Settings() []model.Setting {
	if linked := set.linked.Load(); linked != nil && linked.Unit != nil {
		return linked.Settings()
	}
	return set.project.Settings()
}

// Paths lists the files and folders that have been read or looked for, by the project or by a root that it reads.
func (set *Set) Paths() []string {
	paths := set.project.Files.Paths()
	if s := set.latest.Load(); s != nil && len(s.result.Reads) > 0 {
		for _, other := range s.Upstream() {
			paths = append(paths, other.Project().Files.Paths()...)
		}
		slices.Sort(paths)
	}
	return slices.Compact(paths)
}

// Links lists what reads the outputs of a state.
func (s *Snapshot) Links() (links []model.RootLink) {
	for _, read := range s.result.Reads {
		links = append(links, model.RootLink{Address: read.Address, To: read.OtherRoot, Reason: read.Reason})
	}
	slices.SortFunc(links, func(a, b model.RootLink) int { return strings.Compare(a.Address, b.Address) })
	return links
}

// Behind gives the evaluation that a root's outputs come from, or nil.
func Behind(root *link.Root) *Snapshot {
	s, _ := root.Evaluation.(*Snapshot) // no other type is one
	return s
}

// Upstream lists the evaluations whose outputs this one reads, itself or through another, each after those that it reads.
func (s *Snapshot) Upstream() []*Snapshot {
	all := model.InOrder([]*Snapshot{s}, func(reader *Snapshot) (read []*Snapshot) {
		for _, r := range reader.result.Reads {
			if other := Behind(r.Root); other != nil {
				read = append(read, other)
			}
		}
		return read
	})
	return all[:len(all)-1]
}

// Holder finds the root upstream that read a file which a trace names, and gives the file's name there. It gives nil if none did.
func (s *Snapshot) Holder(name string) (*Snapshot, string) {
	file := path.Join("/", s.Project().Files.Path(name))
	for _, other := range slices.Backward(s.Upstream()) {
		if _, read := other.Project().Files.Cached(file); read {
			return other, other.Project().Files.Name(file)
		}
	}
	return nil, ""
}

// ForText gives the snapshot in which to look for what a user typed. If that names a data source which
// no expression reads, it is another one, for which that data source's root has been evaluated too.
func (s *Snapshot) ForText(ctx context.Context, text string) (*Snapshot, error) {
	namesOutputs := strings.Contains(text, "outputs") || strings.Contains(text, "values")
	isWanted := func(key string) bool {
		return strings.HasSuffix(text, key) || namesOutputs && strings.Contains(text, key)
	}
	if !slices.ContainsFunc(s.result.Unread, isWanted) {
		return s, nil
	}
	return s.set.Of(s.Project().WithAllLinks()).At(ctx, s.Layer)
}

// readByOthers is what a root works out for its readers.
type readByOthers struct {
	name model.OtherRoot
	// traced holds the answers of WhyOutput. Only pointQueries touches it.
	traced map[string]model.Provenance
	// changes are those of the outputs since base. Only who has the turn touches the two.
	turn    *semaphore.Weighted
	base    *link.Root
	changes []review.OutputChange
}

// AsRoot gives the snapshot's outputs as a reader in another root gets them.
func (s *Snapshot) AsRoot(ctx context.Context, name model.OtherRoot) (*link.Root, error) {
	if unit := s.Project().Unit; unit != nil && unit.LacksModule() {
		return &link.Root{OtherRoot: name, Reason: "the module of " + name.Name + " is not loaded"}, nil
	}
	root := &link.Root{OtherRoot: name, Evaluation: s, Outputs: map[string]link.Output{}, MayHaveMore: s.result.Root.HasSyntaxError}
	s.read = &readByOthers{name: name, traced: map[string]model.Provenance{}, turn: semaphore.NewWeighted(1)}
	return AskPoint(ctx, s, func(q *query.Query) *link.Root {
		for i := range q.Result.Root.Cells {
			cell := &q.Result.Root.Cells[i]
			if cell.Kind != model.BlockOutput || cell.Value.IsKnown() && cell.Value.IsNull() {
				continue
			}
			output := link.Output{Value: masked(cell.Value), IsSensitive: cell.Sensitive}
			if !cell.Value.IsWhollyKnown() && !q.Show.MasksAny(cell.Value) {
				output.Awaits = awaited(q.Trace.Cell(cell, nil, trace.Query{HolesOnly: true}))
			}
			root.Outputs[cell.Name] = output
		}
		return root
	})
}

// awaited names the first few unknowns that a trail ends at.
func awaited(trail *trace.Trail) string {
	names := map[string]bool{}
	for _, hole := range trail.Origins {
		name := hole.Name
		if hole.Root != nil && !hole.Output.Whole() {
			name = hole.Root.Outputs[hole.Output[0].Text()].Awaits
		}
		names[name] = true
	}
	delete(names, "")
	return model.Cut(model.Some(slices.Sorted(maps.Keys(names)), 2), 200)
}

// masked turns Terraform's marks into ones that only mask. A state does not pass them on, so they break no rule in the reader.
func masked(v cty.Value) cty.Value {
	if !model.HoldsDeclaredSecret(v) {
		return v
	}
	plain, parts := v.UnmarkDeepWithPaths()
	for i, part := range parts {
		if model.HasDeclaredMark(part.Marks) {
			parts[i].Marks = cty.NewValueMarks(model.Hidden)
		}
	}
	return plain.MarkWithPaths(parts)
}

// WhyOutput implements link.Evaluation. It keeps each answer, since many ways through many roots may lead to one output.
func (s *Snapshot) WhyOutput(ctx context.Context, outputs address.Path) (model.Provenance, error) {
	return AskPoint(ctx, s, func(q *query.Query) model.Provenance {
		key := fmt.Sprint(outputs.String(), outputs[len(outputs)-1].Kind)
		if _, ok := s.read.traced[key]; !ok {
			s.read.traced[key] = why.Output(q, outputs, s.read.name)
		}
		return s.read.traced[key]
	})
}
