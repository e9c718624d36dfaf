package steps

import (
	"fmt"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Dropped names the filter that kept a key out of a block or a map. It is empty if none did.
func (ls *Loops) Dropped(holder query.Target, key string) string {
	var first *Loop
	if holder.Instance == nil && isBlock(holder.Cell) {
		first = ls.blockLoop(holder.Cell)
	} else {
		ask := ls.TraceFunc(holder)
		first = ls.maker(func(path address.Path, q trace.Query) *trace.Trail { return ask(holder.Path.Then(path...), q) }, holder.Base())
	}
	loops := []*Loop{first}
	for n := 0; first != nil && n < min(len(loops), longestChain); n++ {
		l := loops[n]
		if it, ok := l.iterator.(*forIterator); ok && it.condition != nil {
			for i := range l.Len {
				if l.entry(i).kind == model.ItemFiltered && it.wouldName(i, key) {
					step := l.Iteration(i)
					return fmt.Sprintf("the filter at %s dropped it, since %s", step.Place, step.Note)
				}
			}
		}
		for _, input := range l.Inputs() {
			loops = append(loops, input.Loop)
		}
	}
	return ""
}

// wouldName reports whether a step, had it been kept, would have made a key, or a list's item that is or holds that text.
func (it *forIterator) wouldName(i int, key string) bool {
	made := it.key
	if made == nil {
		made = it.value
	}
	value, _ := made.Value(it.bind(i)) // an error leaves an unknown, which names nothing
	shown := it.loop.q.Show.ValueAt(value, made.Range())
	isKey := func(v model.Value) bool {
		return (v.Kind() == model.KindString || v.Kind() == model.KindNumber) && v.Content() == key
	}
	for attribute := range shown.Children() {
		if isKey(attribute.Value) {
			return true
		}
	}
	return isKey(shown)
}
