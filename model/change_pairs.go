package model

import (
	"slices"
	"sort"
)

// pair is an element on both sides of a comparison. One that a side lacks is the zero Child.
type pair struct{ old, now Child }

func pairByKey(before, after []Child) (pairs []pair) {
	earlier := make(map[string]Child, len(before))
	for _, child := range before {
		earlier[child.Key] = child
	}
	for _, child := range after {
		pairs = append(pairs, pair{earlier[child.Key], child})
		delete(earlier, child.Key)
	}
	for _, child := range before {
		if _, gone := earlier[child.Key]; gone {
			pairs = append(pairs, pair{old: child})
		}
	}
	return pairs
}

// align pairs the elements of two lists: first those that are the same, then between
// them those that have the same name, and last the rest by position.
func align(before, after []Child) []pair { return alignBy(before, after, contentOf, nameOf) }

func alignBy(before, after []Child, keys ...func(Value) string) (pairs []pair) {
	if len(keys) == 0 || len(before) == 0 || len(after) == 0 || len(before)+len(after) == 2 {
		pairs = make([]pair, max(len(before), len(after)))
		for i, child := range before {
			pairs[i].old = child
		}
		for i, child := range after {
			pairs[i].now = child
		}
		return pairs
	}
	i, j := 0, 0
	for _, m := range commonRun(keysOf(before, keys[0]), keysOf(after, keys[0])) {
		pairs = append(pairs, alignBy(before[i:m.old], after[j:m.now], keys[1:]...)...)
		pairs = append(pairs, pair{before[m.old], after[m.now]})
		i, j = m.old+1, m.now+1
	}
	return append(pairs, alignBy(before[i:], after[j:], keys[1:]...)...)
}

func keysOf(list []Child, key func(Value) string) []string {
	keys := make([]string, len(list))
	for i, child := range list {
		keys[i] = key(child.Value)
	}
	return keys
}

// contentOf leaves secrets out, so that the alignment tells nothing about them.
func contentOf(v Value) string { return v.String() }

func nameOf(v Value) string {
	for key, element := range v.elements() {
		if key == "name" {
			return element.String()
		}
	}
	return ""
}

// match is the positions of one key in two lists.
type match struct {
	old, now int
	previous *match
}

// commonRun finds a longest series of keys that both lists have in the same order. A key that repeats
// is tried only near the same count of itself, which keeps the work near linear.
func commonRun(before, after []string) (run []*match) {
	const reach = 16
	positions, seen := map[string][]int{}, map[string]int{}
	for i, key := range before {
		positions[key] = append(positions[key], i)
	}
	var ends []*match // ends[n] is the run of n+1 that ends earliest in before
	for j, key := range after {
		all := positions[key]
		nth := min(seen[key], len(all))
		seen[key]++
		for _, i := range slices.Backward(all[max(nth-reach, 0):min(nth+reach, len(all))]) {
			n, m := sort.Search(len(ends), func(n int) bool { return ends[n].old >= i }), &match{old: i, now: j}
			if n > 0 {
				m.previous = ends[n-1]
			}
			if n == len(ends) {
				ends = append(ends, m)
			} else if i < ends[n].old {
				ends[n] = m
			}
		}
	}
	if len(ends) > 0 {
		for m := ends[len(ends)-1]; m != nil; m = m.previous {
			run = append(run, m)
		}
	}
	slices.Reverse(run)
	return run
}
