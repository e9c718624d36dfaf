package steps

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// verdict is what a step makes of its element, before earlier steps are considered.
type verdict struct {
	outcome model.Outcome
	// key is cty.NilVal for an item that only takes the next position.
	key cty.Value
	// identity is set for an item that another may repeat.
	identity cty.Value
}

func keyed(key cty.Value) verdict { return verdict{model.ItemMade, key, key} }

// ledger records the keys of a stage's first steps. It grows only as far as
// someone looks.
type ledger struct {
	// onRepeat is the outcome of an item whose identity was seen before.
	onRepeat model.Outcome
	entries  []entry
	holders  map[string][]int
}

type entry struct {
	verdict
	total int
	// earlier is the step that last had the same identity, or -1.
	earlier int
}

func identify(v cty.Value) string {
	if v.Type().IsPrimitiveType() && v.IsKnown() && !v.IsNull() && !v.IsMarked() {
		return expr.Text(v)
	}
	return model.Reveal(v).String()
}

func present(v cty.Value) bool { return v.Type() != cty.NilType }

// entry judges the steps up to i.
func (s *Stage) entry(i int) entry {
	l := &s.ledger
	for n := len(l.entries); n <= i; n++ {
		s.w.Run.Spend(1)
		next := entry{verdict: s.loop.judge(n), earlier: -1}
		if n > 0 {
			next.total = l.entries[n-1].total
		}
		if present(next.identity) {
			if l.holders == nil {
				l.holders = map[string][]int{}
			}
			identity := identify(next.identity)
			if earlier := l.holders[identity]; len(earlier) > 0 {
				next.outcome, next.earlier = l.onRepeat, earlier[len(earlier)-1]
			}
			l.holders[identity] = append(l.holders[identity], n)
		}
		if next.outcome == model.ItemMade {
			next.total++
		}
		l.entries = append(l.entries, next)
	}
	return l.entries[i]
}

// recorded gives as much of a step as the ledger knows.
func (s *Stage) recorded(i int) model.Iteration {
	e := s.entry(i)
	step := model.Iteration{Index: i, Outcome: e.outcome, Key: s.w.Show(e.key), Total: e.total, Place: s.Place}
	if e.outcome == model.ItemMade && !present(e.key) && s.Kind != model.ExpandOnce {
		step.Key = s.w.Show(cty.NumberIntVal(int64(e.total - 1)))
	}
	switch e.outcome {
	case model.ItemGrouped:
		step.Note = fmt.Sprintf("joins the group of step %d", e.earlier+1)
	case model.ItemDuplicate:
		step.Note = fmt.Sprintf("the same as step %d", e.earlier+1)
	case model.ItemHidden:
		step.Note = "a secret decides it"
	}
	if s.ledger.onRepeat == model.ItemReplaces && present(e.identity) {
		s.entry(s.Len - 1)
		holders := s.ledger.holders[identify(e.identity)]
		if at, _ := slices.BinarySearch(holders, i); at+1 < len(holders) {
			step.ReplacedBy = holders[at+1]
		}
	}
	return step
}

// Keys gives the last of the named keys that the steps up to i have made, in order.
func (s *Stage) Keys(i, most int) (keys []model.Value) {
	for s.entry(i); i >= 0 && len(keys) < most; i-- {
		if e := s.ledger.entries[i]; e.outcome == model.ItemMade && present(e.key) {
			keys = append(keys, s.w.Show(e.key))
		}
	}
	slices.Reverse(keys)
	return keys
}

// stepOf finds the step that made the part of the result at a path.
func (s *Stage) stepOf(path address.Path) (int, bool) {
	if path.Whole() || s.Len == 0 {
		return 0, false
	}
	total, part := s.entry(s.Len-1).total, path[0]
	identity := part.Text()
	if part.Kind == address.Member {
		identity = identify(part.Member)
	}
	holders := s.ledger.holders[identity]
	switch {
	case len(holders) == 0 || !present(s.ledger.entries[holders[0]].key):
		return sort.Search(s.Len, func(i int) bool { return s.ledger.entries[i].total > part.Index }), !part.Named() && part.Index >= 0 && part.Index < total
	case s.ledger.onRepeat == model.ItemReplaces:
		return holders[len(holders)-1], true
	case !path[1:].Whole() && s.ledger.onRepeat == model.ItemGrouped:
		return holders[max(min(path[1].Index, len(holders)-1), 0)], true
	}
	return holders[0], true
}

// searchedLength bounds the text of a variable that Find looks in.
const searchedLength = 200

// Find gives the next step after from whose key is text. Failing that, it gives
// the next whose key or variables hold it.
func (s *Stage) Find(text string, from int) (int, bool) {
	text = strings.Trim(text, `[]" `)
	holds := func(v cty.Value) bool {
		return present(v) && strings.Contains(strings.ToLower(s.w.Show(v).Brief(searchedLength)), strings.ToLower(text))
	}
	exact := func(i int) bool {
		key := s.recorded(i).Key
		return key.Kind() != model.KindAbsent && key.Content() == text
	}
	loose := func(i int) bool {
		return holds(s.entry(i).key) || slices.ContainsFunc(s.loop.variables(i), func(v expr.Variable) bool { return holds(v.Value) })
	}
	for _, matches := range []func(int) bool{exact, loose} {
		for n := 1; n <= s.Len; n++ {
			s.w.Run.Spend(1)
			if i := (from + n) % s.Len; matches(i) {
				return i, true
			}
		}
	}
	return 0, false
}
