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

// listing is the files that some calls of fileset find. The routes that pass the same calls share one.
type listing struct {
	files map[string]bool
	// then holds this listing with the files of one more call.
	then map[trace.Node]*listing
	// beyond holds the files that each listing of the other side lacks. They are all under "", and each under its stem.
	beyond map[*listing]map[string][]string
}

func newListing() *listing {
	return &listing{map[string]bool{}, map[trace.Node]*listing{}, map[*listing]map[string][]string{}}
}

// listing gives the files that fileset finds on a route.
func (r *route) listing() *listing {
	found := r.noFiles
	for _, n := range r.listings {
		if found.then[n] == nil {
			more, dir, names := newListing(), textOf(r.Trace.Value(n.With(n.Expr.(*expr.Call).Args[0]))), r.Trace.Value(n)
			if maps.Copy(more.files, found.files); !names.IsMarked() && !address.IsLeaf(names) {
				for _, name := range address.Elements(names) {
					more.files[r.Run.Files.Name(path.Join(dir, textOf(name)))] = true
				}
			}
			found.then[n] = more
		}
		found = found.then[n]
	}
	return found
}

// fileCauses cites the files that only one side has and lists; of several, those that a key is named after.
func (p *predictor) fileCauses(has, lacks *route, key string) (causes []model.Cause) {
	own, other := has.listing(), lacks.listing()
	if own.beyond[other] == nil {
		byStem := map[string][]string{}
		for _, file := range slices.Sorted(maps.Keys(own.files)) {
			if other.files[file] {
				continue
			}
			if _, err := lacks.Run.Files.ReadFile(file); err != nil { // one that is there is left out by an edit to the pattern
				stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
				byStem[""], byStem[stem] = append(byStem[""], file), append(byStem[stem], file)
			}
		}
		own.beyond[other] = byStem
	}
	const longestName = 255
	var only []string
	for start := range len(key) {
		for end := start + 1; end <= min(len(key), start+longestName); end++ {
			named := own.beyond[other][key[start:end]]
			only = append(only, named[:min(len(named), mostCauses)]...)
		}
	}
	if only = slices.Compact(slices.Sorted(slices.Values(only))); len(only) == 0 {
		only = own.beyond[other][""]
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
