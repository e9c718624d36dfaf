package engine

import "github.com/tfpeel/tfpeel/engine/internal/project"

// whatIf gives the project for a changed copy of p's inputs. No what-if ever writes a file.
func (p *Project) whatIf(changed *project.Loaded, err error) (*Project, error) {
	if err != nil {
		return nil, err
	}
	return (*Project)(p.set().Of(changed)), nil
}

// WithLayerOff leaves a layer out, or puts it back. It keeps its index.
func (p *Project) WithLayerOff(index int, off bool) (*Project, error) {
	return p.whatIf(p.loaded().WithLayerOff(index, off))
}

// WithLayerMoved gives a layer another place in the order.
func (p *Project) WithLayerMoved(from, to int) (*Project, error) {
	return p.whatIf(p.loaded().WithLayerMoved(from, to))
}

// WithInputs adds layers on top.
func (p *Project) WithInputs(inputs ...Input) (*Project, error) {
	return p.whatIf(p.loaded().WithInputs(inputs...))
}

// WithOverride sets a root variable, or a part of one such as var.machines["a"].size, in a scratch layer on top.
func (p *Project) WithOverride(variable, value string) (*Project, error) {
	return p.whatIf(p.loaded().WithOverride(variable, value))
}

// WithWorkspace selects another workspace.
func (p *Project) WithWorkspace(name string) (*Project, error) {
	return p.whatIf(p.loaded().WithWorkspace(name))
}

// WithAssumption supplies an unknown, given as ADDRESS=EXPR.
func (p *Project) WithAssumption(text string) (*Project, error) {
	return p.whatIf(p.loaded().WithAssumption(text))
}

// WithEdit gives a file that has been read other content, in memory.
func (p *Project) WithEdit(file, text string) (*Project, error) {
	return p.whatIf(p.loaded().WithEdit(file, text))
}
