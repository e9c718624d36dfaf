package repo

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// addLinks notes what an environment reads of other roots.
func (into *reads) addLinks(ctx context.Context, set *snapshot.Set) error {
	if into.hasLinks = set.Project().MayLink(); !into.hasLinks {
		return nil
	}
	s, err := set.Last(ctx)
	if err != nil {
		return err
	}
	for _, read := range s.Result().Reads {
		if read.IsZero() {
			into.readsState = into.readsState || !read.IsElsewhere
		} else if read.Evaluation == nil {
			into.dependencies = append(into.dependencies, read.OtherRoot.Root)
		}
	}
	// A data source that is not expanded, or is in a module that is not, has no link.
	for _, module := range s.Result().Modules {
		for i := range module.Cells {
			cell := &module.Cells[i]
			into.readsState = into.readsState || cell.State != model.Evaluated && mayReadState(cell.Decl, module.Tree)
		}
	}
	return nil
}

func mayReadState(decl *config.Decl, in *config.Tree) bool {
	child := in.Children[decl]
	return eval.ReadsState(decl) || child != nil && slices.ContainsFunc(child.Decls, func(inner *config.Decl) bool { return mayReadState(inner, child) })
}

// readsTheSame reports whether both sides of an environment read the same roots, and no edit reaches those.
func (r *reviewer) readsTheSame(ctx context.Context, baseSet, headSet *snapshot.Set) (bool, error) {
	base, baseErr := baseSet.Last(ctx)
	head, headErr := headSet.Last(ctx)
	err := cmp.Or(baseErr, headErr)
	return err == nil && r.isSameUpstream(base, head), err
}

func (r *reviewer) isSameUpstream(base, head *snapshot.Snapshot) bool {
	return slices.EqualFunc(base.Result().Reads, head.Result().Reads, func(a, b link.Read) bool {
		old, now := snapshot.Behind(a.Root), snapshot.Behind(b.Root)
		if a.OtherRoot != b.OtherRoot || old == nil || now == nil {
			return a.OtherRoot == b.OtherRoot && old == now
		}
		same, isKnown := r.account.sameUpstream.Load(now)
		if !isKnown {
			p := pair{base: old.Project().Environment, head: now.Project().Environment}
			same = p.hasSameInputs() && len(r.account.links) == 0 && !slices.ContainsFunc(now.Project().Files.Paths(), r.differs) && r.isSameUpstream(old, now)
			r.account.sameUpstream.Store(now, same)
		}
		return same == true
	})
}

// addDownstream gives a gap to each environment that may read an output which changes in a root that it is not linked to.
func (a *account) addDownstream(results []reviewed) {
	changed := map[string][]string{}
	for _, result := range results {
		if len(result.Outputs) > 0 {
			changed[result.Root] = slices.Compact(slices.Sorted(slices.Values(append(changed[result.Root], result.Outputs...))))
		}
	}
	for i, reader := range results {
		for _, root := range slices.Sorted(maps.Keys(changed)) {
			depends := slices.Contains(reader.dependencies, root)
			if root == reader.Root || reader.Presence != "" || !depends && !reader.readsState {
				continue
			}
			var text []byte
			for _, name := range reader.sources {
				text = append(text, a.head.content(name)...)
			}
			takesAll := depends && wholeOutputs().Match(text)
			read := slices.DeleteFunc(slices.Clone(changed[root]), func(output string) bool {
				return !takesAll && !regexp.MustCompile(`(outputs|values)(\.|\[")`+regexp.QuoteMeta(output)+`\b`).Match(text)
			})
			if len(read) > 0 {
				reason := "it may read " + model.Some(read, 4) + ", which the edits change"
				results[i].Gaps = append(results[i].Gaps, model.Gap{Address: "the outputs of " + files.Relative(reader.Root, root), Reason: reason, Edited: true})
			}
		}
	}
}

var wholeOutputs = lazy.Pattern(`\.outputs[^.\w]`)
