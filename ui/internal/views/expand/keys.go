package expand

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// Bindings implements [view.View].
func (v *View) Bindings() []view.Binding {
	stepping, stepper := v.wanted != nil, v.current()
	inLinks := stepping && v.links.focused
	step, _ := v.shown()
	by := func(n int) func() { return v.whenReady(action{do: func() { v.moveTo(v.current().Step + n) }}) }
	enter := v.whenReady(action{v.enter, true})
	inspectItem := func() { v.Shell.Follow(view.Target{Address: v.Here().Address}) }
	playHint, escHint := "play", "out"
	if v.player.on {
		playHint = "pause"
	}
	if stepping && len(v.loops) <= v.wanted.entryDepth {
		escHint = "back"
	}
	v.steps.Cursor = stepper.Step
	return slices.Concat(
		widget.While(stepping, []view.Binding{
			view.Key("step forward", by(1), "n").HintedAs("n p", "step"),
			view.Key("step back", by(-1), "p"),
		}),
		widget.While(stepping && !inLinks, []view.Binding{
			view.Key("go into the nested loop, or to where the element is built", enter, "enter", "l", "right").
				Hinted(v.links.enterHint()),
			view.Key("come out of the loop, or go back", v.leave, "esc").Hinted(escHint),
			view.Key("go to where the element is built", v.whenReady(action{v.goToBuilder, true}), "b").Hinted(v.links.behindHint()),
			view.Key("go to the enclosing loop", v.goOut, "h", "left"),
		}, v.steps.Bindings(stepper.Len, func() {
			v.player.stop()
			v.moveTo(v.steps.Cursor)
		})),
		widget.While(inLinks, []view.Binding{
			view.Key("follow a link of the step", func() { v.follow(v.links.Cursor) }, "enter").Hinted("follow"),
			view.Key("go back to the steps", func() { v.links.focused = false }, "esc").Hinted("back"),
		}, v.links.Bindings(len(v.links.Rows), nil)),
		widget.While(stepping, []view.Binding{
			view.Key("play or pause", v.togglePlay, "space").Hinted(playHint).When(stepper.Len > 1),
			view.Key("jump to a key", v.askForKey, "/").Hinted("key").When(stepper.Len > 1),
			view.Key("go to the step's links, or back to the steps", func() { v.links.focused = !inLinks }, "tab", "shift+tab").
				Hinted("links").When(len(v.links.Rows) > 0),
			view.Key("inspect what the step made", inspectItem, "x", "i").Hinted("inspect").When(step.Inspection != nil),
			view.Key("list all that can be stepped", v.showList, "L").Hinted("list"),
		}),
		widget.While(!stepping,
			[]view.Binding{view.Key("step through the selected loop", v.open, "enter").Hinted("step through").When(len(v.list.Rows) > 0)},
			v.list.Bindings(v.Shell)),
	)
}

// action is the work of a key.
type action struct {
	do func()
	// needsLinks is set if do needs the step's links.
	needsLinks bool
}

// whenReady makes a key wait for the step that it acts on, so that fast typing is not lost.
func (v *View) whenReady(key action) func() {
	return func() {
		v.player.stop()
		if len(v.queued) == 0 && v.isReady(key) {
			key.do()
		} else {
			v.queued = append(v.queued, key)
		}
	}
}

func (v *View) open() {
	v.list.Notice = ""
	v.Go(v.list.Current().Address)
	v.wanted.fromList = true
}

func (v *View) moveTo(step int) {
	switch last := len(v.loops) - 1; {
	case last < 0 || v.resolved.snapshot != v.Scene.Snapshot:
	case step >= v.current().Len && last > 0:
		v.Shell.Say("This is the last step. h goes out to " + v.loops[last-1].Name + ".")
	case step >= v.current().Len:
		v.Shell.Say("This is the last step.")
	case step >= 0:
		loops := slices.Clone(v.loops)
		loops[last].Step = step
		v.setLoops(loops)
	}
}

func (v *View) enter() {
	switch {
	case v.links.choices > 1:
		v.links.focused, v.links.Cursor = true, 0
	case len(v.links.steppers) > 0:
		v.follow(0)
	default:
		v.Shell.Say("This step holds no loop, and its element is built nowhere else.")
	}
}

func (v *View) goToBuilder() {
	if v.links.behind >= 0 {
		v.follow(v.links.behind)
	} else {
		v.Shell.Say("This element is built nowhere else.")
	}
}

func (v *View) follow(row int) {
	if row >= len(v.links.steppers) {
		v.Shell.Follow(widget.At(v.links.Rows, row).Target)
		return
	}
	v.links.focused = false
	v.setLoops(append(slices.Clone(v.loops), v.links.steppers[row]))
}

func (v *View) leave() {
	v.player.stop()
	switch {
	case len(v.queued) > 0:
		v.queued = nil
	case len(v.loops) > v.wanted.entryDepth:
		v.goOut()
	case v.wanted.fromList || !v.Shell.Back():
		v.showList()
	}
}

func (v *View) goOut() {
	v.player.stop()
	if len(v.loops) > 1 {
		v.setLoops(v.loops[:len(v.loops)-1])
	} else {
		v.showList()
	}
}

func (v *View) askForKey() {
	v.player.stop()
	v.Shell.Ask(view.Question{Label: "jump to key", Done: func(text string) {
		stepper := v.current()
		view.Run(v.Shell, func(ctx context.Context) (int, error) { return stepper.Find(ctx, text) }, func(step int, err error) {
			switch {
			case err != nil:
				v.Shell.Fail(err)
			case step < 0:
				v.Shell.Say("No step has " + text + " in its key or its variables.")
			case stepper == v.current():
				v.moveTo(step)
			}
		})
	}})
}
