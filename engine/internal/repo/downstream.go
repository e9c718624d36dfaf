package repo

import (
	"maps"
	"regexp"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/model"
)

// addDownstream gives a gap to each environment that may read an output which changes in another root.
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
