package review

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// addListed notes the files that a call of fileset finds.
func (r *route) addListed(n trace.Node, call *expr.Call) {
	if call.Function != "fileset" || len(call.Args) != 2 || slices.Contains(r.listings, n) {
		return
	}
	dir, names := r.Trace.Value(n.With(call.Args[0])), r.Trace.Value(n)
	if r.listings = append(r.listings, n); names.IsMarked() || address.IsLeaf(names) {
		return
	}
	if r.listed == nil {
		r.listed = map[string]bool{}
	}
	for _, name := range address.Elements(names) {
		r.listed[r.Run.Files.Name(path.Join(textOf(dir), textOf(name)))] = true
	}
}

// fileCauses cites the files that only one side has and lists; of several, those that a key is named after.
func (p *predictor) fileCauses(has, lacks *route, key string) (causes []model.Cause) {
	only := slices.DeleteFunc(slices.Sorted(maps.Keys(has.listed)), func(file string) bool {
		if lacks.listed[file] {
			return true
		}
		_, err := lacks.Run.Files.ReadFile(file) // one that is there is left out by an edit to the pattern
		return err == nil
	})
	named := slices.DeleteFunc(slices.Clone(only), func(file string) bool {
		stem, _, _ := strings.Cut(path.Base(file), ".")
		return !strings.Contains(key, stem)
	})
	if len(named) > 0 {
		only = named
	}
	for _, file := range only[:min(len(only), mostCauses)] {
		causes = append(causes, model.Cause{File: file, Line: 1, InBase: !has.isHead})
	}
	return causes
}

// readCauses cites the first edit in each file that is read whole, without its text, which a hash does not show either.
func (p *predictor) readCauses(now *route) (causes []model.Cause) {
	for _, file := range now.read {
		edits := p.editsOf(file)
		if at := slices.IndexFunc(edits.now, func(l line) bool { return l.edited }); at >= 0 || len(edits.old) > 0 {
			causes = append(causes, model.Cause{File: file, Line: max(at+1, 1)})
		}
	}
	return causes
}
