package config

import "testing"

func TestKeptWorksOnceForEachModuleAndKey(t *testing.T) {
	type key string
	var one, other Module
	calls := 0
	count := func() int { calls++; return calls }
	got := [...]int{Kept(&one, key("a"), count), Kept(&one, key("b"), count), Kept(&other, key("a"), count), Kept(&one, key("a"), count)}
	if want := [...]int{1, 2, 3, 1}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
