package why

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// mostSteps bounds a chain that runs through many roots.
const mostSteps = 120

// Provenance traces one leaf, through any other roots that it comes from.
func Provenance(q *query.Query, name string, leaf cty.Value, path address.Path, ask query.TraceFunc) model.Provenance {
	p := traceLeaf(q, name, leaf, path, ask)
	eachPlace(&p, func(place *model.Place, _ *int, in *model.OtherRoot) {
		if !in.IsZero() && strings.HasPrefix(place.File, "/") {
			place.File = q.Run.Files.Name(place.File)
		}
	})
	return p
}

func eachPlace(p *model.Provenance, visit func(place *model.Place, layer *int, in *model.OtherRoot)) {
	for _, origins := range [][]model.Origin{p.Origins, p.Overridden, p.SelectedBy} {
		for i := range origins {
			visit(&origins[i].Place, &origins[i].Layer, &origins[i].In)
		}
	}
	for _, steps := range [][]model.Step{p.Steps, p.Conditions} {
		for i := range steps {
			visit(&steps[i].Place, &steps[i].Layer, &steps[i].In)
		}
	}
}

// crossRoots goes on from each origin that is another root's output. That root traces it, and masks its own secrets.
func crossRoots(q *query.Query, p *model.Provenance, trail *trace.Trail) {
	if !slices.ContainsFunc(slices.Concat(trail.Origins, trail.SelectedBy), func(s trace.Source) bool { return s.Root != nil }) {
		return
	}
	var origins, choosers []model.Origin
	for n, source := range trail.Origins {
		there, ok := traceThere(q, source, p.Origins[n], p.Value)
		if origins = append(origins, there.Origins...); !ok {
			continue
		}
		p.Overridden, p.Conditions = append(p.Overridden, there.Overridden...), append(p.Conditions, there.Conditions...)
		choosers = append(choosers, there.SelectedBy...)
		if p.Partial == "" && len(trail.Origins) == 1 {
			p.Partial = there.Partial
		}
		at := slices.IndexFunc(p.Steps, func(s model.Step) bool { return s.In.IsZero() && s.Kind != model.StepVia && s.Address == source.Name })
		if at >= 0 {
			steps := slices.Clone(there.Steps)
			if room := max(mostSteps-len(p.Steps), 2); len(steps) > room { // the last one says most
				steps = append(steps[:room-1], steps[len(steps)-1])
			}
			for i := range steps {
				steps[i].Depth += p.Steps[at].Depth
			}
			p.Steps = slices.Replace(p.Steps, at, at+1, steps...)
		}
	}
	var own []model.Origin
	for n, source := range trail.SelectedBy {
		there, _ := traceThere(q, source, p.SelectedBy[n], p.Value) // where it cannot go on, it gives the origin itself
		own = append(own, there.Origins...)
	}
	p.Origins, p.SelectedBy, p.Overridden = distinct(origins), distinct(append(own, choosers...)), distinct(p.Overridden)
	p.Conditions = p.Conditions[:min(len(p.Conditions), mostSteps)]
}

// traceThere gives the trace of an output in its own root. With false, it gives only the origin that was shown.
func traceThere(q *query.Query, source trace.Source, shown model.Origin, leaf model.Value) (there model.Provenance, ok bool) {
	root := source.Root
	if root != nil {
		shown.In, shown.Via = root.OtherRoot, source.Name
	}
	if root != nil && !source.Output.Whole() {
		q.Run.Within(func(ctx context.Context) (err error) {
			there, err = root.Evaluation.WhyOutput(ctx, source.Output)
			return err
		})
	}
	// The other root would show the line behind password = data.terraform_remote_state.db.outputs.word.
	isMaskedHere := leaf.Kind() == model.KindMasked && shown.Value.Kind() == model.KindMasked
	isSecretOnlyHere := isMaskedHere && there.Value.Kind() != model.KindMasked && source.Hole == trace.NoHole
	if len(there.Origins) == 0 || isSecretOnlyHere {
		return model.Provenance{Origins: []model.Origin{shown}}, false
	}
	there.Origins = slices.Clone(there.Origins)
	for i := range there.Origins {
		there.Origins[i].Via = source.Name
	}
	return there, true
}

func distinct(origins []model.Origin) []model.Origin {
	type key struct {
		place model.Place
		name  string
		layer int
		in    model.OtherRoot
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(origins, func(o model.Origin) bool {
		at := key{o.Place, o.Name, o.Layer, o.In}
		isRepeat := seen[at]
		seen[at] = true
		return isRepeat
	})
}

// Output traces a part of the root's outputs for a reader in another root. The path begins with an output's name.
func Output(q *query.Query, outputs address.Path, root model.OtherRoot) model.Provenance {
	cell := q.Result.Root.Cell("output." + outputs[0].Text())
	if cell == nil {
		return model.Provenance{}
	}
	target, found := query.Part(cell.Value, outputs[1:].Parts(), q.Show.Policy)
	if !found {
		return model.Provenance{}
	}
	name := cell.Address() + target.Path.String()
	p := traceLeaf(q, name, target.Value, outputs[1:], q.TraceFunc(query.Target{Cell: cell}))
	short := model.OtherRoot{Name: path.Base(root.Name), Environment: root.Environment} // the place has the rest
	first := model.Step{Kind: model.StepVia, Text: name, Note: "from " + short.String(), Place: syntax.PlaceOf(cell.Range), Address: name}
	p.Steps = slices.Insert(p.Steps, 0, first)
	eachPlace(&p, func(place *model.Place, layer *int, in *model.OtherRoot) {
		if !place.IsZero() && !path.IsAbs(place.File) {
			place.File = path.Join("/", root.Root, place.File)
		}
		*layer, *in = model.NoLayer, cmp.Or(*in, root)
	})
	return p
}
