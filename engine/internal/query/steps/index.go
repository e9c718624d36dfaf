package steps

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// outcome is what a step makes of its element, before earlier steps are considered.
type outcome struct {
	kind model.Outcome
	// key is cty.NilVal for an item that only takes the next position.
	key cty.Value
	// identity is set for an item that another may repeat.
	identity cty.Value
}

func keyed(key cty.Value) outcome { return outcome{model.ItemMade, key, key} }

// resultIndex records the keys of a loop's first steps. It grows only as far as
// someone looks.
type resultIndex struct {
	// onRepeat is the outcome of an item whose identity was seen before.
	onRepeat model.Outcome
	entries  []entry
	// holders gives the steps that have each identity.
	holders map[string][]int
}

type entry struct {
	outcome
	total int // the size of the result after this step
	// earlier is the step that last had the same identity, or -1.
	earlier int
}

func identify(v cty.Value) string {
	if ctyval.IsScalar(v) && !v.IsMarked() {
		return expr.Text(v)
	}
	return model.Reveal(v).String()
}

// entry works out the outcomes of the steps up to i.
func (l *Loop) entry(i int) entry {
	index := &l.index
	for n := len(index.entries); n <= i; n++ {
		l.q.Run.Spend(1)
		next := entry{outcome: l.iterator.outcomeAt(n), earlier: -1}
		if n > 0 {
			next.total = index.entries[n-1].total
		}
		if ctyval.IsPresent(next.identity) {
			identity := identify(next.identity)
			if earlier := index.holders[identity]; len(earlier) > 0 {
				next.kind, next.earlier = index.onRepeat, earlier[len(earlier)-1]
			}
			index.holders[identity] = append(index.holders[identity], n)
		}
		if next.kind == model.ItemMade {
			next.total++
		}
		index.entries = append(index.entries, next)
	}
	return index.entries[i]
}

// recorded gives as much of a step as the index knows.
func (l *Loop) recorded(i int) model.Iteration {
	e := l.entry(i)
	step := model.Iteration{Index: i, Outcome: e.kind, Key: l.q.Show.Value(e.key), Total: e.total, Place: l.Place}
	if e.kind == model.ItemMade && !ctyval.IsPresent(e.key) && l.Kind != model.ExpandOnce {
		step.Key = l.q.Show.Value(cty.NumberIntVal(int64(e.total - 1)))
	}
	switch e.kind {
	case model.ItemGrouped:
		step.Note = fmt.Sprintf("joins the group of step %d", e.earlier+1)
	case model.ItemDuplicate:
		step.Note = fmt.Sprintf("the same as step %d", e.earlier+1)
	case model.ItemHidden:
		step.Note = "a secret decides it"
	}
	if l.index.onRepeat == model.ItemReplaces && ctyval.IsPresent(e.identity) {
		l.entry(l.Len - 1)
		holders := l.index.holders[identify(e.identity)]
		if at, _ := slices.BinarySearch(holders, i); at+1 < len(holders) {
			step.ReplacedBy = holders[at+1]
		}
	}
	return step
}

// Keys gives the last of the named keys that the steps up to i have made, in order.
func (l *Loop) Keys(i, most int) (keys []model.Value) {
	for l.entry(i); i >= 0 && len(keys) < most; i-- {
		if e := l.index.entries[i]; e.kind == model.ItemMade && ctyval.IsPresent(e.key) {
			keys = append(keys, l.q.Show.Value(e.key))
		}
	}
	slices.Reverse(keys)
	return keys
}

// stepOf finds the step that made the part of the result at a path.
func (l *Loop) stepOf(path address.Path) (int, bool) {
	if path.Whole() || l.Len == 0 {
		return 0, false
	}
	total, part := l.entry(l.Len-1).total, path[0]
	identity := part.Text()
	if part.Kind == address.Member {
		identity = identify(part.Member)
	}
	holders := l.index.holders[identity]
	switch {
	case len(holders) == 0 || !ctyval.IsPresent(l.index.entries[holders[0]].key):
		step := sort.Search(l.Len, func(i int) bool { return l.index.entries[i].total > part.Index })
		return step, !part.Named() && part.Index >= 0 && part.Index < total
	case l.index.onRepeat == model.ItemReplaces:
		return holders[len(holders)-1], true
	case !path[1:].Whole() && l.index.onRepeat == model.ItemGrouped:
		return holders[max(min(path[1].Index, len(holders)-1), 0)], true
	}
	return holders[0], true
}

// searchedLength bounds the text of a variable that Find looks in.
const searchedLength = 200

// Find gives the next step after from whose key is text. Failing that, it gives
// the next whose key or variables hold it, or else -1.
func (l *Loop) Find(text string, from int) int {
	text = strings.Trim(text, `[]" `)
	holds := func(v cty.Value) bool {
		return ctyval.IsPresent(v) && strings.Contains(strings.ToLower(l.q.Show.Value(v).Brief(searchedLength)), strings.ToLower(text))
	}
	exact := func(i int) bool {
		key := l.recorded(i).Key
		return key.Kind() != model.KindAbsent && key.Content() == text
	}
	loose := func(i int) bool {
		return holds(l.entry(i).key) || slices.ContainsFunc(l.iterator.variables(i), func(v expr.Variable) bool { return holds(v.Value) })
	}
	for _, matches := range []func(int) bool{exact, loose} {
		for n := 1; n <= l.Len; n++ {
			l.q.Run.Spend(1)
			if i := (from + n) % l.Len; matches(i) {
				return i
			}
		}
	}
	return -1
}
