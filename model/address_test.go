package model

import "testing"

func TestWithinStopsAtTheEndOfAName(t *testing.T) {
	for address, want := range map[string]bool{"a.b": true, "a.b[0]": true, "a.b.c": true, "a.bc": false, "a": false, "": false} {
		if got := Within(address, "a.b"); got != want {
			t.Errorf("Within(%q, a.b) = %v", address, got)
		}
		if !Within(address, "") {
			t.Errorf("%q is not within the root", address)
		}
	}
}
