package compare

import (
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tfpeel/tfpeel/model"
)

// Match is the position of one element in two collections. It is Absent in one that lacks the element.
type Match struct{ Old, Now int }

// Absent is the position of an element that is not there.
const Absent = -1

// Align pairs the elements of two lists: first those that are equal, then between them those with the same
// name attribute, and last the rest by position. So 22 put before [80, 443] is one new element, and no other change.
// Lists of one length go by position, as in a plan, unless that leaves more elements without their like.
func Align(before, after []model.Value) []Match {
	byPosition, isSameLength := ByPosition(len(before), len(after)), len(before) == len(after)
	if isSameLength && len(before) <= 2 {
		return byPosition
	}
	old, now := labelsOf(before), labelsOf(after)
	countUnlike := func(all []Match) (count int) {
		for _, m := range all {
			if m.Old == Absent || m.Now == Absent || !old[m.Old].isLike(now[m.Now]) {
				count++
			}
		}
		return count
	}
	aligned := alignBy(old, now, contentOf, nameOf)
	if isSameLength && countUnlike(byPosition) <= countUnlike(aligned) {
		return byPosition
	}
	return aligned
}

// AlignSets is Align for elements whose order means nothing. Equal ones pair up wherever they are.
func AlignSets(before, after []model.Value) (all []Match) {
	old, now := labelsOf(before), labelsOf(after)
	var oldRest, nowRest []label
	for _, m := range ByKey(Each(old, contentOf), Each(now, contentOf)) {
		switch {
		case m.Old == Absent:
			nowRest = append(nowRest, now[m.Now])
		case m.Now == Absent:
			oldRest = append(oldRest, old[m.Old])
		default:
			all = append(all, m)
		}
	}
	return append(all, alignBy(oldRest, nowRest, nameOf)...)
}

// ByPosition pairs the nth element of one list with the nth of the other, given their lengths.
func ByPosition(before, after int) []Match {
	all := make([]Match, max(before, after))
	for i := range all {
		all[i] = Match{i, i}
		if i >= before {
			all[i].Old = Absent
		} else if i >= after {
			all[i].Now = Absent
		}
	}
	return all
}

// ByKey pairs equal keys wherever they are. Those that only before has come last.
func ByKey(before, after []string) (all []Match) {
	positions, isTaken := make(map[string][]int, len(before)), make([]bool, len(before))
	for i, key := range before {
		positions[key] = append(positions[key], i)
	}
	for j, key := range after {
		i := Absent
		if free := positions[key]; len(free) > 0 {
			i, positions[key], isTaken[free[0]] = free[0], free[1:], true
		}
		all = append(all, Match{i, j})
	}
	for i := range before {
		if !isTaken[i] {
			all = append(all, Match{i, Absent})
		}
	}
	return all
}

// label is what an element of a list is recognised by.
type label struct {
	position      int
	content, name string
}

func contentOf(l label) string { return l.content }
func nameOf(l label) string    { return l.name }

func (l label) isLike(other label) bool {
	return l.content == other.content || l.name != "" && l.name == other.name
}

func labelsOf(list []model.Value) []label {
	labels := make([]label, len(list))
	for i, value := range list {
		labels[i] = label{position: i, content: value.Fingerprint()}
		for child := range value.Children() {
			if child.Key == "name" {
				labels[i].name = child.Value.Fingerprint()
			}
		}
	}
	return labels
}

// alignBy pairs by the first key, and what lies between those pairs by the next.
func alignBy(old, now []label, keys ...func(label) string) (all []Match) {
	if len(keys) == 0 || len(old) == 0 || len(now) == 0 {
		for _, m := range ByPosition(len(old), len(now)) {
			all = append(all, Match{At(old, m.Old, label{position: Absent}).position, At(now, m.Now, label{position: Absent}).position})
		}
		return all
	}
	var from Match
	for _, m := range CommonRun(Each(old, keys[0]), Each(now, keys[0])) {
		all = append(all, alignBy(old[from.Old:m.Old], now[from.Now:m.Now], keys[1:]...)...)
		all, from = append(all, Match{old[m.Old].position, now[m.Now].position}), Match{m.Old + 1, m.Now + 1}
	}
	return append(all, alignBy(old[from.Old:], now[from.Now:], keys[1:]...)...)
}

// CommonRun finds a long series of keys that both lists have in the same order. An empty key matches nothing.
func CommonRun(before, after []string) (run []Match) {
	// Of equal keys the first ones stay, so that [a, a] less one has lost its second.
	start := 0
	for ; start < min(len(before), len(after)) && before[start] == after[start] && before[start] != ""; start++ {
		run = append(run, Match{start, start})
	}
	// The search gives up after 100 differences, so it is spared the keys that only one list has.
	shared := func(list, other []string) (keys []string, positions []int) {
		inOther := make(map[string]bool, len(other))
		for _, key := range other {
			inOther[key] = key != ""
		}
		for i, key := range list {
			if inOther[key] {
				keys, positions = append(keys, key), append(positions, start+i)
			}
		}
		return keys, positions
	}
	old, oldPositions := shared(before[start:], after[start:])
	now, nowPositions := shared(after[start:], before[start:])
	i, j := 0, 0
	for _, hunk := range append(lcs.DiffLines(old, now), lcs.Diff{Start: len(old)}) {
		for ; i < hunk.Start; i, j = i+1, j+1 {
			run = append(run, Match{oldPositions[i], nowPositions[j]})
		}
		i, j = hunk.End, hunk.ReplEnd
	}
	return run
}

// At gives the element at one position of a Match, or absent.
func At[T any](list []T, position int, absent T) T {
	if position == Absent {
		return absent
	}
	return list[position]
}

// Each gives the result of a function for each element.
func Each[T, R any](list []T, result func(T) R) []R {
	results := make([]R, len(list))
	for i, element := range list {
		results[i] = result(element)
	}
	return results
}
