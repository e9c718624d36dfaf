package instances

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// drawRow gives a row, and where there is room the value that it holds or was found by.
func (v *View) drawRow(r *row, width int) draw.Line {
	head, name, tail := v.rowParts(r, width)
	line := head.Join(name.CutMiddle(width-head.Width()-tail.Width()), tail)
	switch found, isHit := v.hits()[r.id]; {
	case width-line.Width() <= 6:
	case isHit:
		line = line.Join(draw.Space(2), draw.Value(found.value))
	case r.group == nil && isNamedValue(r.block) && !r.block.Missing && !v.isInput(*r):
		line = line.Add(draw.Dim, "  "+r.block.Value.Brief(width))
	}
	return line.Cut(width)
}

// rowParts gives a row's mark and indent, its name, and its remarks.
func (v *View) rowParts(r *row, width int) (head, name, tail draw.Line) {
	sign, severity := v.Scene.Changes.Sign(r.id), v.Scene.Problems.Worst(r.id)
	if r.group != nil {
		sign, severity = draw.ChangeSign(r.group.change), r.group.severity
	}
	if r.open && r.instance == nil {
		sign = draw.Space(1) // The rows below tell it more exactly.
	}
	head = sign.Join(draw.Space(1+min(2*int(r.depth), width/3)), draw.FoldSign(r.folds, r.open))
	if v.isInput(*r) {
		return head, draw.Text(draw.Plain, r.id), v.inputRemark(r.block, width).Join(draw.Badge(severity))
	}
	return head, v.name(r), remark(r).Join(draw.Badge(severity))
}

func isNamedValue(block *model.Block) bool {
	return block.Kind != model.BlockModule && block.Kind != model.BlockProvider && !block.IsResource()
}

// name is the part of a row's address that the rows above it do not give.
func (v *View) name(r *row) draw.Line {
	if r.id == overviewID {
		return draw.Text(draw.Bold, r.group.name)
	}
	if r.group != nil && r.group.isNotice {
		return draw.Text(draw.Warning, r.group.name)
	}
	if r.group != nil {
		return draw.Text(draw.Dim, r.group.name)
	}
	key := strings.TrimPrefix(r.id, r.block.Address)
	if r.parent >= 0 && v.rows[r.parent].block == r.block {
		if r.removed != nil {
			return draw.Text(draw.Dim|draw.Strike, cmp.Or(key, r.block.Name))
		}
		return draw.Text(draw.Plain, key)
	}
	block := r.block
	switch {
	case r.removed != nil:
		return draw.Text(draw.Dim|draw.Strike, block.Name)
	case block.Missing:
		return draw.Text(draw.Plain, "var."+block.Name)
	case block.Kind == model.BlockModule:
		return draw.Text(draw.Keyword, "module.").Add(draw.Bold, block.Name).Add(draw.Plain, key)
	case block.Kind == model.BlockProvider:
		_, name, _ := strings.Cut("."+block.Address, ".provider.")
		return draw.Text(draw.Keyword, "provider.").Add(draw.Plain, name+key)
	case !block.IsResource():
		return draw.Text(draw.Plain, block.Name)
	}
	prefix := block.Type + "."
	if block.Kind != model.BlockResource {
		prefix = string(block.Kind) + "." + prefix
	}
	if len(block.Instances) == 0 {
		return draw.Text(draw.Dim, prefix+block.Name)
	}
	return draw.Text(draw.Function, prefix).Add(draw.Plain, block.Name+key)
}

func remark(r *row) draw.Line {
	count := func(n int) draw.Line { return draw.Text(draw.Dim, " "+strconv.Itoa(n)) }
	switch block := r.block; {
	case r.removed != nil, r.id == overviewID, r.group != nil && r.group.isNotice:
		return nil
	case r.group != nil:
		return count(len(r.group.blocks))
	case block.Missing:
		return draw.Text(draw.Warning, " not set")
	case block.State == model.Waiting && !isNamedValue(block):
		return draw.Text(draw.Unknown, " waiting")
	case block.State == model.Failed:
		return draw.Text(draw.Bad, " failed")
	case r.instance != nil && block.Kind == model.BlockModule && !block.Loaded:
		return draw.Text(draw.Warning, " not loaded")
	case r.instance != nil && r.folds && !r.open:
		return count(int(r.instancesInside))
	case r.instance == nil && !isNamedValue(block):
		return count(len(block.Instances))
	}
	return nil
}
