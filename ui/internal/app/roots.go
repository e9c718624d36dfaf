package app

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app/session"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

// leftRoot is the explorer as it was when the user followed a link to another root.
type leftRoot struct {
	at      destination
	session session.Session
	nav     navigator
	// arrival is the page that the link led to, if it led to one.
	arrival *screen
}

// followToRoot opens the root that a target is in, and goes to the target there.
func (o *opener) followToRoot(target view.Target) {
	from, other := o.session.Project, target.In
	if target.In = (model.OtherRoot{}); from.Is(other) {
		o.Follow(cmp.Or(target, view.Target{View: view.Instances}))
		return
	}
	load := func(ctx context.Context) (*engine.Project, error) { return from.Open(ctx, other) }
	o.loading.Replace(runThen(o.shell, load, func(project *engine.Project) {
		open := func() (*engine.Project, error) { return project, nil }
		entry := &host.Entry{Name: other.Name, Open: open, Environments: view.Environments{{Name: project.Label(), Root: other.Name, Open: open}}, Host: o.access}
		to := stepOf(entry, 0)
		to.environment, to.target, to.isLinked = project.Label(), target, true
		o.goTo(to, func() {
			if target.Address == "" && !target.Place.IsZero() {
				target.Place.File = fspath.Relative(project.Dir(), path.Join(from.Dir(), target.Place.File))
				o.Follow(target)
				o.leftRoots[len(o.leftRoots)-1].arrival = o.nav.current
			}
			o.Say("This is " + other.String() + ". esc goes back.")
		})
	}))
}

// leaveFor keeps the way back if a destination is reached by a link, and otherwise forgets it.
func (o *opener) leaveFor(to destination) {
	if !to.isLinked {
		o.leftRoots = nil
		return
	}
	o.leftRoots = append(o.leftRoots, leftRoot{at: o.at, session: o.session, nav: o.nav})
}

// returnToRoot undoes followToRoot, unless there is somewhere to go back to in this root first.
func (o *opener) returnToRoot() bool {
	last := len(o.leftRoots) - 1
	if last < 0 || len(o.nav.history) > 0 && o.nav.current != o.leftRoots[last].arrival {
		return false
	}
	left := o.leftRoots[last]
	leave := func() {
		o.loading.Replace(nil)
		o.leftRoots, o.at, o.wanted, o.access, o.nav = o.leftRoots[:last], left.at, left.at, left.at.entry.Host, left.nav
		o.session.Resume(left.session, left.nav.scene)
	}
	o.askIfLosing(o.session.Unsaved(), "go back", leave)
	return true
}

// unsaved counts the what-ifs that would be lost, in this root and in those that led to it.
func (s *shell) unsaved() int {
	count := s.session.Unsaved()
	for _, left := range s.leftRoots {
		count += left.session.Unsaved()
	}
	return count
}

func (s *shell) showWhole() { s.Open(page.NewWhole(s)) }

// wholeChoices offers each environment that several of the entries have, as a whole.
func (o *opener) wholeChoices() (choices []page.Choice) {
	first, counts := map[string]*host.Entry{}, map[string]int{}
	for n := range o.config.Entries {
		for _, name := range o.config.Entries[n].Own {
			first[name], counts[name] = cmp.Or(first[name], &o.config.Entries[n]), counts[name]+1
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if counts[name] < 2 || name == model.DefaultEnvironment || first[name].Tour != nil {
			continue
		}
		to := stepOf(first[name], 0)
		to.environment = name
		open := func() { o.unlessUnsaved("leave", func() { o.goTo(to, o.showWhole) }) }
		choices = append(choices, page.Choice{Group: "(all roots)", Name: name, About: draw.Count(counts[name], "root") + " as a whole", Do: open})
	}
	return choices
}
