package report

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Show prints every instance and root output, and then the diagnostics.
func (p *Printer) Show(ctx context.Context, project *engine.Project, snapshot *engine.Snapshot) error {
	planned, err := snapshot.Plan(ctx)
	if err != nil {
		return err
	}
	plan := planOf(planned)
	if p.JSON {
		return p.showJSON(project, snapshot, plan)
	}
	p.layerNames(project, snapshot.Layer)
	outputs, off, showsLocals := 0, 0, hasOnlyLocals(snapshot)
	// A unit whose module is not at hand has only its inputs to show.
	showsInputs := project.IsUnit() && !slices.ContainsFunc(snapshot.Root.Blocks, func(b *model.Block) bool { return b.Kind != model.BlockVariable })
	for block := range snapshot.Root.All() {
		switch {
		case block.Kind == model.BlockOutput && strings.HasPrefix(block.Address, "output."):
			outputs++
			p.attributes(ctx, snapshot, block.Address, block.Value, block.Place.String(), nil)
		case block.Kind == model.BlockLocal && showsLocals, showsInputs:
			p.attributes(ctx, snapshot, block.Address, block.Value, block.Place.String(), nil)
		case !block.IsResource() && block.Kind != model.BlockModule: // Only these two have instances to show.
		case len(block.Instances) > 0:
			if err := p.instances(ctx, snapshot, block, plan); err != nil {
				return err
			}
		case block.State == model.Waiting:
			p.section(bold(block.Address), draw.Text(draw.Warning, "  not expandable yet; see 'tfpeel unknowns'"))
		case block.State == model.Failed:
			p.section(bold(block.Address), draw.Text(draw.Bad, "  not expanded, because of an error"))
		default:
			off++
		}
	}
	for _, gone := range plan.gone {
		p.section(bold(present.PlannedEffect(gone).Address), dim("  "+gone.Place.String()))
		p.plannedAction(gone)
	}
	p.diagnostics(ctx, snapshot, snapshot.Diagnostics)
	totals := []string{draw.Count(snapshot.Instances, "instance"), draw.Count(outputs, "output")}
	if off > 0 {
		totals = append(totals, draw.Count(off, "block")+" switched off")
	}
	totals = append(totals, plan.tally...)
	p.section(bold(strings.Join(append(totals, tally(snapshot.Diagnostics)...), ", ")))
	return ctx.Err()
}

func (p *Printer) layerNames(project *engine.Project, last int) {
	parts := []draw.Line{dim("Layers  ")}
	for _, layer := range project.Layers()[:last+1] {
		if layer.Index > 0 {
			parts = append(parts, dim(" "+draw.SignNext+" "))
		}
		parts = append(parts, dim(strconv.Itoa(layer.Index)+" "), plain(layer.Name))
	}
	if project.UsesWorkspace() {
		parts = append(parts, dim("   workspace "), plain(project.Workspace()))
	}
	p.line(parts...)
}

func (p *Printer) instances(ctx context.Context, snapshot *engine.Snapshot, block *model.Block, plan realPlan) error {
	remark := block.Place.String()
	if block.Kind == model.BlockModule {
		if block.Loaded {
			return nil // Its own resources follow.
		}
		remark += "  not loaded: " + block.Source
	}
	for _, instance := range block.Instances {
		p.attributes(ctx, snapshot, instance.Address, instance.Value, remark, plan.byAddress[instance.Address])
		if err := p.err(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// attributes prints a heading, and each leaf of a value with its origins.
func (p *Printer) attributes(ctx context.Context, snapshot *engine.Snapshot, address string, value model.Value, remark string,
	planned *model.Planned,
) {
	p.section(bold(address), dim("  "+remark))
	p.plannedAction(planned)
	if value.Kind() == model.KindMap && value.Len() == 0 && !strings.HasPrefix(address, "output.") {
		return
	}
	origins := p.originsUnder(ctx, snapshot, address)
	var rows []row
	for path, leaf := range value.Leaves() {
		rows = append(rows, row{plain(strings.TrimPrefix(path, ".")), briefValue(leaf), present.Long.Origins(origins[address+path])})
	}
	p.table(2, rows)
}

// originsUnder gives the origins of each leaf by its address. A value that
// cannot be traced is still worth showing, so a failure gives none.
func (p *Printer) originsUnder(ctx context.Context, snapshot *engine.Snapshot, address string) map[string][]model.Origin {
	leaves, err := snapshot.Why(ctx, address)
	if !p.succeeded(err) {
		return nil
	}
	origins := make(map[string][]model.Origin, len(leaves))
	for _, leaf := range leaves {
		origins[leaf.Address] = leaf.Origins
	}
	return origins
}
