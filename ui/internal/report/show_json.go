package report

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

type layerNameJSON struct {
	Index int             `json:"index"`
	Kind  model.LayerKind `json:"kind"`
	Name  string          `json:"name"`
}

func toLayerNameJSON(layer model.Layer) layerNameJSON {
	return layerNameJSON{layer.Index, layer.Kind, layer.Name}
}

type unexpandedJSON struct {
	Address string           `json:"address"`
	State   model.BlockState `json:"state"`
}

// showJSON streams the instances, each on a line, since there may be hundreds
// of thousands.
func (p *Printer) showJSON(project *engine.Project, snapshot *engine.Snapshot, plan realPlan) error {
	rest := struct {
		header
		Workspace  string               `json:"workspace"`
		Layers     []layerNameJSON      `json:"layers"`
		Unexpanded []unexpandedJSON     `json:"unexpanded"`
		Outputs    map[string]valueJSON `json:"outputs"`
		Destroyed  []goneJSON           `json:"destroyed,omitempty"`
	}{
		headerOf(snapshot), project.Workspace(), each(project.Layers()[:snapshot.Layer+1], toLayerNameJSON),
		[]unexpandedJSON{}, map[string]valueJSON{}, each(plan.gone, toGoneJSON),
	}
	var resources, calls []*model.Block
	for block := range snapshot.Root.All() {
		switch {
		case block.IsResource():
			resources = append(resources, block)
		case block.Kind == model.BlockModule:
			calls = append(calls, block)
		default:
			continue
		}
		if len(block.Instances) == 0 && (block.State == model.Waiting || block.State == model.Failed) {
			rest.Unexpanded = append(rest.Unexpanded, unexpandedJSON{block.Address, block.State})
		}
	}
	opening := func(out []byte) ([]byte, error) {
		for _, block := range snapshot.Root.Blocks {
			if block.Kind == model.BlockOutput {
				rest.Outputs[block.Name] = toValueJSON(block.Value)
			}
		}
		encoded, err := encode(rest)
		return append(out, bytes.TrimSuffix(encoded, []byte("\n}"))...), err
	}
	return p.writePieces(slices.Concat(
		[]piece{opening}, instancePieces("modules", calls, plan), instancePieces("instances", resources, plan), []piece{textPiece("\n}\n")},
	))
}

type blockInstance struct {
	block *model.Block
	*model.Instance
}

// instancePieces gives a member that lists the instances of some blocks.
func instancePieces(name string, blocks []*model.Block, plan realPlan) []piece {
	const batchSize = 128
	var instances []blockInstance
	for _, block := range blocks {
		for i := range block.Instances {
			instances = append(instances, blockInstance{block, &block.Instances[i]})
		}
	}
	opener := ",\n  \"" + name + "\": ["
	if len(instances) == 0 {
		return []piece{textPiece(opener + "]")}
	}
	var pieces []piece
	for batch := range slices.Chunk(instances, batchSize) {
		before := opener
		pieces = append(pieces, func(out []byte) ([]byte, error) { return appendInstances(append(out, before...), batch, plan), nil })
		opener = ","
	}
	return append(pieces, textPiece("\n  ]"))
}

func appendInstances(out []byte, batch []blockInstance, plan realPlan) []byte {
	const typicalBytes = 256
	out = slices.Grow(out, typicalBytes*len(batch))
	for i, instance := range batch {
		if i > 0 {
			out = append(out, ',')
		}
		out = model.AppendJSONString(append(out, "\n    {\"address\":"...), instance.Address)
		out = appendValue(appendBlock(appendPlanned(out, plan.byAddress[instance.Address]), instance.block), instance.Value)
	}
	return out
}

// appendBlock describes an instance's block, and ends with the key of its value.
func appendBlock(out []byte, block *model.Block) []byte {
	if block.Kind == model.BlockModule {
		out = model.AppendJSONString(append(out, `,"source":`...), block.Source)
		out = strconv.AppendBool(append(out, `,"loaded":`...), block.Loaded)
		return append(out, `,"inputs":`...)
	}
	out = model.AppendJSONString(append(out, `,"mode":`...), string(block.Kind))
	out = model.AppendJSONString(append(out, `,"type":`...), block.Type)
	out = model.AppendJSONString(append(out, `,"name":`...), block.Name)
	return append(out, `,"values":`...)
}

// appendValue ends an instance with its value and that value's flags.
func appendValue(out []byte, value model.Value) []byte {
	if value.Kind() == model.KindAbsent {
		return append(out, `{},"unknown":{},"sensitive":{}}`...)
	}
	return append(value.AppendJSONWithFlags(out), '}')
}
