package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// errNotLoaded is all that a guest is told, as the cause may name the host's folders.
var errNotLoaded = errors.New("the server could not load it; its log says why")

// modules holds what the server offers. Each module, environment and step of a tour is loaded once for all guests.
type modules struct {
	config Config
	budget *engine.Budget
	newest atomic.Pointer[offer]

	// loading is held while served or watch is in use.
	loading sync.Mutex
	// served holds the projects of the newest offer, by a description of each.
	served map[string]*engine.Served
	// watch, if set, gets the paths of each new offer.
	watch func(paths []string)
}

// An offer is one reading of the files.
type offer struct {
	// entries open guarded projects and have no Host, so they cannot reach the server's files or editor.
	entries []host.Entry
	// loaded gives the commit and the time.
	loaded string
	// paths are the files and folders that were read.
	paths []string
	// replaced is closed when there is a newer offer.
	replaced chan struct{}
}

// A reading is a project on its way to guests.
type reading struct {
	name    string
	project *engine.Project
	err     error
	// isLazy leaves the evaluation to its first guest, since there may be hundreds of environments.
	isLazy bool
	isStep bool
	osPath func(string) string
	served *engine.Served
}

func (r *reading) open() (*engine.Project, error) {
	if r.served == nil {
		return nil, errNotLoaded
	}
	return r.served.Guarded(), nil
}

// load offers the entries. What fails is logged, and keeps its last version if it has one. If no module loads, nothing changes.
func (m *modules) load(ctx context.Context, entries []host.Entry) error {
	l := &loader{families: map[*view.Environment][]view.Environment{}, named: map[string]int{}}
	next := &offer{loaded: describeFiles(ctx, m.config.Folders), replaced: make(chan struct{})}
	for _, entry := range entries {
		next.entries = append(next.entries, l.share(entry))
	}
	// Evaluating comes after all loading, since what is a secret in any root is one in all.
	// It keeps the first guest from paying for it out of their time limit.
	for _, r := range l.readings {
		if r.err == nil && !r.isLazy {
			last := len(r.project.Layers()) - 1
			_, r.err = r.project.Guarded().At(ctx, *cmp.Or(m.config.Layer, &last))
		}
	}
	if len(l.readings) > 0 && !slices.ContainsFunc(l.readings, func(r *reading) bool { return r.err == nil && !r.isStep }) {
		return fmt.Errorf("%s: %w", l.readings[0].name, l.readings[0].err)
	}
	earlier := m.served
	m.served = map[string]*engine.Served{}
	for _, r := range l.readings {
		switch r.served = earlier[r.name]; {
		case r.err != nil:
			m.config.Log.Print(model.Printable(fmt.Sprintf("cannot load %s: %v", r.name, r.err)))
		case r.served == nil:
			r.served = m.budget.Serve(r.project)
		default:
			r.served.Replace(r.project)
		}
		if r.err == nil {
			l.watch(r.osPath, r.project.Files()...)
		}
		m.served[r.name], r.project = r.served, nil
	}
	slices.Sort(l.paths)
	next.paths = slices.Concat(m.config.Folders, slices.Compact(l.paths))
	if m.watch != nil {
		m.watch(next.paths)
	}
	if last := m.newest.Swap(next); last != nil {
		close(last.replaced)
	}
	return nil
}

// A loader reads the projects of one offer.
type loader struct {
	readings []*reading
	named    map[string]int
	paths    []string
	// families holds the environments by their first, as several entries may have the same.
	families map[*view.Environment][]view.Environment
}

func (l *loader) share(entry host.Entry) host.Entry {
	read := func(name string, isLazy bool, open func() (*engine.Project, error)) *reading {
		if l.named[name]++; l.named[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, l.named[name])
		}
		r := &reading{name: name, isLazy: isLazy, osPath: entry.Host.OSPath}
		r.project, r.err = open()
		l.readings = append(l.readings, r)
		return r
	}
	own := read(entry.Name, len(entry.Own) > 0, entry.Open)
	shared := host.Entry{Name: entry.Name, Description: entry.Description, Tour: entry.Tour, Own: entry.Own, Open: own.open}
	if len(entry.Environments) > 0 {
		first := &entry.Environments[0]
		if l.families[first] == nil {
			for _, environment := range entry.Environments {
				for _, file := range environment.Files {
					l.watch(entry.Host.OSPath, path.Dir(file)) // A new file there may be a new environment.
				}
				environment.Files, environment.Open = nil, read(environment.Root+", environment "+environment.Name, true, environment.Open).open
				l.families[first] = append(l.families[first], environment)
			}
		}
		shared.Environments = l.families[first]
	}
	if entry.Tour == nil {
		return shared
	}
	l.watch(entry.Host.OSPath, entry.Tour.File)
	steps := map[string]*reading{stepKey(tour.Step{Dir: ".", VarFiles: entry.Tour.VarFiles}): own}
	for _, step := range entry.Tour.AllInputs() {
		if key := stepKey(step); steps[key] == nil && step.Environment == "" {
			steps[key] = read(entry.Name+", "+key, true, func() (*engine.Project, error) { return entry.OpenStep(step) })
			steps[key].isStep = true
		}
	}
	shared.OpenStep = func(step tour.Step) (*engine.Project, error) {
		if r := steps[stepKey(step)]; r != nil {
			return r.open()
		}
		return nil, fmt.Errorf("the step %q is not served", step.Title)
	}
	return shared
}

// watch notes paths in a file system. With no osPath, as for the samples, they cannot change.
func (l *loader) watch(osPath func(string) string, names ...string) {
	for i := 0; osPath != nil && i < len(names); i++ {
		l.paths = append(l.paths, osPath(names[i]))
	}
}

// stepKey is the same for steps that show the same project.
func stepKey(step tour.Step) string {
	return fmt.Sprintf("the step in %q with %q and the state %q", step.Dir, step.VarFiles, step.State)
}

func (o *offer) names() []string {
	names := make([]string, len(o.entries))
	for i, entry := range o.entries {
		names[i] = model.Printable(entry.Name)
	}
	return names
}

// pick takes a module's name off the front of a guest's words. The name
// may be left out if there is only one module.
func (o *offer) pick(words []string) (_ *host.Entry, rest []string) {
	for i, entry := range o.entries {
		if len(words) > 0 && words[0] == entry.Name {
			return &o.entries[i], words[1:]
		}
	}
	if len(o.entries) == 1 {
		return &o.entries[0], words
	}
	return nil, words
}
