package report

import (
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

// showJSON writes the instances one at a time, each on a line, since there may
// be hundreds of thousands.
func (p *Printer) showJSON(project *engine.Project, snapshot *engine.Snapshot) error {
	rest := struct {
		header
		Workspace  string               `json:"workspace"`
		Layers     []layerNameJSON      `json:"layers"`
		Unexpanded []unexpandedJSON     `json:"unexpanded"`
		Outputs    map[string]valueJSON `json:"outputs"`
	}{
		headerOf(snapshot), project.Workspace(), each(project.Layers()[:snapshot.Layer+1], toLayerNameJSON),
		[]unexpandedJSON{}, map[string]valueJSON{},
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
	p.streamInstances("modules", calls, appendCall)
	p.streamInstances("instances", resources, appendResource)
	p.write("\n}\n")
	return nil
}

func (p *Printer) streamInstances(name string, blocks []*model.Block, appendFields func([]byte, *model.Block, model.Value) []byte) {
	p.write(",\n  \"" + name + "\": [")
	var line []byte
	separator, closer := "\n    ", "]"
	for _, block := range blocks {
		for _, instance := range block.Instances {
			line = append(append(line[:0], separator...), `{"address":`...)
			line = appendFields(appendString(line, instance.Address), block, instance.Value)
			line = appendFlags(line, instance.Value)
			if _, err := p.w.Write(line); err != nil {
				return
			}
			separator, closer = ",\n    ", "\n  ]"
		}
	}
	p.write(closer)
}

func appendResource(out []byte, block *model.Block, value model.Value) []byte {
	out = appendString(append(out, `,"mode":`...), string(block.Kind))
	out = appendString(append(out, `,"type":`...), block.Type)
	out = appendString(append(out, `,"name":`...), block.Name)
	return appendObject(append(out, `,"values":`...), value)
}

func appendCall(out []byte, block *model.Block, inputs model.Value) []byte {
	out = appendString(append(out, `,"source":`...), block.Source)
	if block.Loaded {
		out = append(out, `,"loaded":true`...)
	} else {
		out = append(out, `,"loaded":false`...)
	}
	return appendObject(append(out, `,"inputs":`...), inputs)
}

func appendObject(out []byte, value model.Value) []byte {
	if value.Kind() == model.KindAbsent {
		return append(out, "{}"...)
	}
	return value.AppendJSON(out)
}

func appendFlags(out []byte, value model.Value) []byte {
	if value.Kind() == model.KindAbsent {
		return append(out, `,"unknown":{},"sensitive":{}}`...)
	}
	out = value.AppendUnknownJSON(append(out, `,"unknown":`...))
	out = value.AppendSensitiveJSON(append(out, `,"sensitive":`...))
	return append(out, '}')
}
