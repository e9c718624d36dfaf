package app

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// workbench holds the project being explored and the layer asked for. The
// scene on screen lags behind them while the engine works.
type workbench struct {
	project *engine.Project
	layer   int
	// visited holds the finished scene of each layer, so that a step back costs nothing.
	visited    map[int]*view.Scene
	evaluation slot

	undo []undoable
	// waiting holds the what-if being applied, and those asked for meanwhile.
	waiting []whatIf
	trying  slot
}

func (b *workbench) reset(project *engine.Project, layer int) {
	b.evaluation.replace(nil)
	b.trying.replace(nil)
	*b = workbench{project: project, layer: layer, visited: map[int]*view.Scene{}}
}

func lastLayer(project *engine.Project) int { return len(project.Layers()) - 1 }

// clampLayer takes any negative layer for the last.
func clampLayer(project *engine.Project, layer int) int {
	if layer < 0 {
		return lastLayer(project)
	}
	return min(layer, lastLayer(project))
}

func newScene(ctx context.Context, project *engine.Project, layer int, cause string) (*view.Scene, error) {
	snapshot, err := project.At(ctx, layer)
	if err != nil {
		return nil, err
	}
	scene := &view.Scene{Project: project, Snapshot: snapshot, Cause: cause, Problems: view.IndexProblems(snapshot.Diagnostics)}
	for block := range snapshot.Root.All() {
		if block.State == model.Waiting && (block.IsResource() || block.Kind == model.BlockModule) {
			scene.Waiting++
		}
	}
	return scene, nil
}

func (m *Model) stepLayer(by int) {
	switch layer := m.bench.layer + by; {
	case layer < 0:
		m.say("This is the first layer: the defaults alone.")
	case layer > lastLayer(m.bench.project):
		m.say("This is the last layer. [ peels it off.")
	default:
		m.setLayer(layer)
	}
}

func (m *Model) setLayer(layer int) {
	b := &m.bench
	b.layer = clampLayer(b.project, layer)
	if scene := b.visited[b.layer]; scene != nil {
		b.evaluation.replace(nil)
		m.nav.show(scene)
		return
	}
	m.evaluate("", nil)
}

// baseline is what a scene's changes are measured from.
type baseline struct {
	project *engine.Project
	layer   int
}

// replaceProject shows another version of the project, marking what differs from before.
func (m *Model) replaceProject(project *engine.Project, layer int, cause string, before baseline) {
	b := &m.bench
	b.project, b.layer, b.visited = project, clampLayer(project, layer), map[int]*view.Scene{}
	m.evaluate(cause, &before)
}

func (m *Model) evaluate(cause string, before *baseline) {
	project, layer := m.bench.project, m.bench.layer
	m.bench.evaluation.replace(view.Run(m.shell(), func(ctx context.Context) (*view.Scene, error) {
		return newScene(ctx, project, layer, cause)
	}, func(scene *view.Scene, err error) {
		if err != nil {
			m.fail(err)
			return
		}
		m.nav.show(scene)
		m.annotate(scene, before)
	}))
}

// annotate adds the changes and then the findings to a scene that is already
// on screen, since either may cost as much again as the scene did. Without a
// baseline, changes are measured from the layer below.
func (m *Model) annotate(scene *view.Scene, before *baseline) {
	m.watchFiles()
	layer := scene.Snapshot.Layer
	if before == nil {
		before = &baseline{scene.Project, max(layer-1, 0)}
	}
	m.amend(scene, func(ctx context.Context, next *view.Scene) error {
		earlier, err := before.project.At(ctx, before.layer)
		if err == nil {
			next.Changes = view.Compare(earlier, next.Snapshot)
		}
		return err
	}, func(scene *view.Scene) {
		m.amend(scene, addFindings, func(scene *view.Scene) {
			if scene.Cause == "" {
				m.bench.visited[layer] = scene
			}
		})
	})
}

func addFindings(ctx context.Context, scene *view.Scene) error {
	findings, err := scene.Snapshot.Findings(ctx)
	if err == nil {
		scene.Problems = view.IndexProblems(scene.Snapshot.Diagnostics, findings)
		scene.Problems.Complete = true
	}
	return err
}

// amend shows a copy of a scene that work has added to.
func (m *Model) amend(scene *view.Scene, work func(context.Context, *view.Scene) error, then func(*view.Scene)) {
	next := *scene
	m.bench.evaluation.replace(m.jobs.start(func(ctx context.Context) error { return work(ctx, &next) }, func(err error) {
		if err != nil {
			m.fail(err)
			return
		}
		m.nav.show(&next)
		then(&next)
	}))
}
