package report

import (
	"runtime"
	"slices"
	"strconv"
	"sync"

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
	for _, block := range snapshot.Root.Blocks {
		if block.Kind == model.BlockOutput {
			rest.Outputs[block.Name] = toValueJSON(block.Value)
		}
	}
	opening, err := encode(rest)
	if err != nil {
		return err
	}
	p.write(string(opening[:len(opening)-len("\n}")]))
	p.streamInstances("modules", calls, plan)
	p.streamInstances("instances", resources, plan)
	p.write("\n}\n")
	return nil
}

type blockInstance struct {
	block *model.Block
	*model.Instance
}

// streamInstances encodes a batch on each processor, and writes them in order.
func (p *Printer) streamInstances(name string, blocks []*model.Block, plan realPlan) {
	const batchSize = 256
	var instances []blockInstance
	for _, block := range blocks {
		for i := range block.Instances {
			instances = append(instances, blockInstance{block, &block.Instances[i]})
		}
	}
	p.write(",\n  \"" + name + "\": [")
	buffers := make([][]byte, runtime.GOMAXPROCS(0))
	skip, closer := len(","), "]"
	for round := range slices.Chunk(instances, batchSize*len(buffers)) {
		batches := slices.Collect(slices.Chunk(round, batchSize))
		var encoding sync.WaitGroup
		for i, batch := range batches {
			encoding.Go(func() { buffers[i] = appendInstances(buffers[i][:0], batch, plan) })
		}
		encoding.Wait()
		for _, buffer := range buffers[:len(batches)] {
			if _, err := p.w.Write(buffer[skip:]); err != nil {
				return
			}
			skip, closer = 0, "\n  ]"
		}
	}
	p.write(closer)
}

// appendInstances puts a comma before each, the first included.
func appendInstances(out []byte, batch []blockInstance, plan realPlan) []byte {
	for _, instance := range batch {
		out = appendString(append(out, ",\n    {\"address\":"...), instance.Address)
		out = appendValue(appendBlock(appendPlanned(out, plan.byAddress[instance.Address]), instance.block), instance.Value)
	}
	return out
}

// appendBlock describes an instance's block, and ends with the key of its value.
func appendBlock(out []byte, block *model.Block) []byte {
	if block.Kind == model.BlockModule {
		out = appendString(append(out, `,"source":`...), block.Source)
		out = strconv.AppendBool(append(out, `,"loaded":`...), block.Loaded)
		return append(out, `,"inputs":`...)
	}
	out = appendString(append(out, `,"mode":`...), string(block.Kind))
	out = appendString(append(out, `,"type":`...), block.Type)
	out = appendString(append(out, `,"name":`...), block.Name)
	return append(out, `,"values":`...)
}

// appendValue ends an instance with its value and that value's flags.
func appendValue(out []byte, value model.Value) []byte {
	if value.Kind() == model.KindAbsent {
		return append(out, `{},"unknown":{},"sensitive":{}}`...)
	}
	return append(value.AppendJSONWithFlags(out), '}')
}
