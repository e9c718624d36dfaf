package room

import (
	"context"
	"errors"
	"testing"
)

func TestAStalledGuestGetsOnlyTheLatestPlace(t *testing.T) {
	r := New()
	presenter, guest := r.Join(Presenter), r.Join(Guest)
	for layer := range 1000 {
		presenter.Publish(Position{Layer: layer})
	}
	guest.Publish(Position{Layer: -1})
	if state, err := guest.Wait(t.Context()); err != nil || !state.Presenting || state.Position.Layer != 999 {
		t.Fatalf("got %+v, %v", state, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := guest.Wait(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("a second Wait gave %v", err)
	}
	presenter.Leave()
	presenter.Publish(Position{})
	if state, _ := guest.Wait(t.Context()); state.Presenting {
		t.Error("the presenter has left, but is still presenting")
	}
}

func TestCounts(t *testing.T) {
	r := New()
	presenter := r.Join(Presenter)
	r.Join(Guest)
	r.Join(Guest).Report(Progress{Finished: true})
	r.Join(Guest).Leave()
	if state, _ := presenter.Wait(t.Context()); state.Counts != (Counts{Connected: 2, Following: 1, Finished: 1}) {
		t.Errorf("got %+v", state.Counts)
	}
}
