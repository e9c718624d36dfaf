package room

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/exercise"
)

func screen(text string) []Frame { return []Frame{{Block: draw.Block{draw.Text(draw.Plain, text)}}} }

func edited(text string) Work { return Work{Drafts: map[exercise.Key]exercise.Draft{{}: {Text: text}}} }

func TestAStalledGuestGetsOnlyTheLatestPlace(t *testing.T) {
	r := New()
	presenter, guest := r.Join(Presenter, Visitor{}), r.Join(Guest, Visitor{})
	for layer := range 1000 {
		presenter.Publish(Position{Layer: layer}, nil)
	}
	guest.Publish(Position{Layer: -1}, nil)
	if state, err := guest.Wait(t.Context()); err != nil || !state.Presenting || state.Position.Layer != 999 {
		t.Fatalf("got %+v, %v", state, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := guest.Wait(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("a second Wait gave %v", err)
	}
}

func TestOnlyFollowersHearOfANewFrame(t *testing.T) {
	r := New()
	presenter, follower, other := r.Join(Presenter, Visitor{}), r.Join(Guest, Visitor{}), r.Join(Guest, Visitor{})
	other.Report(Progress{}, Work{})
	presenter.Publish(Position{}, screen("a"))
	<-follower.changed
	<-other.changed
	if presenter.Publish(Position{}, screen("a")); len(follower.changed) > 0 {
		t.Error("the same frame was news")
	}
	if presenter.Publish(Position{}, screen("b")); len(follower.changed) != 1 || len(other.changed) != 0 {
		t.Errorf("the follower has %d signals, and the other %d", len(follower.changed), len(other.changed))
	}
}

func TestAClassWaitsForItsPresenterButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := New()
		for range 2 {
			presenter := r.Join(Presenter, Visitor{})
			presenter.Publish(Position{Step: 3}, nil)
			presenter.Leave()
			time.Sleep(awayLimit - time.Second)
			if state := r.State(); !state.Presenting || !state.Away || state.Position.Step != 3 {
				t.Fatalf("in the gap: %+v", state)
			}
		}
		if time.Sleep(time.Minute); r.State().Presenting {
			t.Error("the class never ends")
		}
	})
}

func TestAConnectionThatBrokeUnnoticedDoesNotLead(t *testing.T) {
	r := New()
	broken, presenter := r.Join(Presenter, Visitor{}), r.Join(Presenter, Visitor{})
	presenter.Publish(Position{Step: 2}, nil)
	if broken.Publish(Position{Step: 1}, nil); r.State().Position.Step != 2 {
		t.Error("the old connection moved the class")
	}
	presenter.End()
	if broken.Publish(Position{}, nil); r.State().Presenting {
		t.Error("the old connection started the class again")
	}
}

func TestCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, first, second := New(), exercise.Key{Number: 1}, exercise.Key{Number: 2}
		r.Join(Presenter, Visitor{}).Publish(Position{Exercises: []exercise.Key{first, second}}, nil)
		r.Join(Guest, Visitor{})
		r.Join(Guest, Visitor{}).Leave()
		r.Join(Guest, Visitor{}).Report(Progress{}, Work{Drafts: map[exercise.Key]exercise.Draft{first: {Solved: true}, second: {Solved: true}}})
		r.Join(Guest, Visitor{}).Report(Progress{Step: 1, Problem: "no"}, Work{Drafts: map[exercise.Key]exercise.Draft{first: {Solved: true}}})
		r.Join(Guest, Visitor{}).Report(Progress{Step: 1, Problem: "no", Failures: stuckFailures}, Work{})
		if got := r.State().Counts; got != (Counts{Connected: 4, Following: 1, Finished: 1, Stuck: 1}) {
			t.Errorf("got %+v", got)
		}
		if time.Sleep(stuckTime); r.State().Counts.Stuck != 2 {
			t.Errorf("later, got %+v", r.State().Counts)
		}
	})
}

func TestKeptWorkIsBounded(t *testing.T) {
	r, work := New(), edited(strings.Repeat("x", maxKeptBytes/2))
	for _, id := range []string{"a", "b", "c"} {
		m := r.Join(Guest, Visitor{ID: id})
		m.Report(Progress{}, work)
		m.Leave()
	}
	for id, want := range map[string]bool{"a": false, "b": true, "c": true, "d": false, "": false} {
		if has, sure := r.Join(Guest, Visitor{ID: id}).HasEarlierWork(); has != want || sure != want {
			t.Errorf("%q has earlier work: %t, surely: %t", id, has, sure)
		}
	}
}

func TestAThousandWindowsTakeAFewFrames(t *testing.T) {
	least, most := draw.Size{Width: 30, Height: 10}, draw.Size{Width: 200, Height: 60}
	var windows []draw.Size
	for n := range 1000 {
		windows = append(windows, draw.Size{Width: 80 + n*7%170, Height: 24 + n*3%50})
	}
	var state State
	for _, size := range FrameSizes(windows, least, most) {
		state.Frames = append(state.Frames, Frame{Size: size, Block: draw.Block{}.Fit(size)})
	}
	if len(state.Frames) > maxFrames {
		t.Errorf("there are %d frames", len(state.Frames))
	}
	for _, window := range windows {
		block := state.FrameFor(window)
		if width := block[0].Width(); width < 80 || width > min(window.Width, most.Width) || len(block) < 24 || len(block) > window.Height {
			t.Fatalf("a window of %v gets %dx%d", window, width, len(block))
		}
	}
}
