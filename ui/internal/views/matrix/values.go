package matrix

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// valueList is the pane of one row's distinct values, with who has each and where it is set.
type valueList struct {
	widget.List             // among the sources
	lines       widget.List // among the lines that they take
	row         *row
	sources     []source
	traced      view.Answer[*row, []source]
}

// source is some environments that get the same value from the same line.
type source struct {
	index        int // among the row's cells
	value        model.Value
	environments []string
	origin       draw.Line
	place        model.Place
}

func (l *valueList) current() source { return widget.At(l.sources, l.Cursor) }

func (l *valueList) of(environment string) source {
	for _, s := range l.sources {
		if slices.Contains(s.environments, environment) {
			return s
		}
	}
	return source{}
}

// untraced gives one source for each value, which is enough to draw until the origins arrive.
func untraced(r *row) (sources []source) {
	for n, value := range r.Values {
		sources = append(sources, source{index: n, value: value.Value, environments: value.Environments})
	}
	if count := r.AbsentCount(); count > 0 {
		sources = append(sources, source{index: len(r.Values), environments: r.Absent(count)})
	}
	return sources
}

// trace splits each value's environments by the line that sets it.
func (t *table) trace(ctx context.Context, r *row) (sources []source, _ error) {
	for _, whole := range untraced(r) {
		if whole.index == len(r.Values) || !r.HasOrigins() {
			sources = append(sources, whole)
			continue
		}
		start := len(sources)
		for _, name := range whole.environments {
			part := source{index: whole.index, value: whole.value}
			part.origin, part.place = origin(ctx, t.snapshots[slices.Index(t.names, name)], r.AddressIn(name))
			at := slices.IndexFunc(sources[start:], func(s source) bool { return s.origin.String() == part.origin.String() })
			if at < 0 {
				at, sources = len(sources)-start, append(sources, part)
			}
			sources[start+at].environments = append(sources[start+at].environments, name)
		}
	}
	return sources, ctx.Err()
}

// origin is blank where it cannot be traced: the value still says enough.
func origin(ctx context.Context, snapshot *engine.Snapshot, address string) (draw.Line, model.Place) {
	found, err := snapshot.Why(ctx, address)
	if err != nil || len(found) == 0 {
		return nil, model.Place{}
	}
	return present.Short.Origins(found[0].Origins), widget.At(found[0].Origins, 0).Place
}

func (l *valueList) pane(shell view.Shell, t *table, r *row, current string, focused bool, width int) draw.Pane {
	if r != l.row {
		l.row, l.sources, l.List, l.lines = r, untraced(r), widget.List{}, widget.List{}
	}
	if l.traced.Get(shell, r, func(ctx context.Context) ([]source, error) { return t.trace(ctx, r) }) && l.traced.Err == nil {
		l.sources = l.traced.Value
	}
	lines := l.layOut(width-widget.Gutter-3, len(t.names), current)
	body := func(size draw.Size) draw.Block {
		return l.lines.Draw(size, len(lines), focused, func(n int) draw.Line { return lines[n] })
	}
	return draw.Pane{Title: draw.Text(draw.Plain, r.Address), Note: l.Position(len(l.sources)), Focused: focused, Rows: len(lines), Body: body}
}

// layOut gives each source a line, with its environments beside it or, if they do not fit, under it.
func (l *valueList) layOut(width, environments int, current string) (lines draw.Block) {
	l.Select(l.Cursor, len(l.sources))
	cells, reserved := make([][]draw.Line, len(l.sources)), 0
	values := l.row.Cells(width)
	for n, s := range l.sources {
		if names := nameList(s.environments, current).Width(); names <= width/3 {
			reserved = max(reserved, names+2)
		}
		value := values[s.index]
		if !hasValueColumns(environments, width) {
			value = l.row.letter(s.index).Join(draw.Space(1), value)
		}
		cells[n] = []draw.Line{value.Cut(width), s.origin}
	}
	for n, line := range draw.Table(cells, width-reserved, draw.Path, draw.Path) {
		if n == l.Cursor {
			l.lines.Cursor = len(lines)
		}
		names := nameList(l.sources[n].environments, current)
		if line.Width()+2+names.Width() <= width {
			lines = append(lines, line.Join(draw.Space(2), names))
			continue
		}
		lines = append(lines, line)
		lines = append(lines, names.Wrap(width-4).Labelled(draw.Space(4))...)
	}
	return lines
}

// nameList puts the current environment first, and counts a long list.
func nameList(names []string, current string) draw.Line {
	var line draw.Line
	if len(names) > 3 {
		line = draw.Text(draw.Dim, strconv.Itoa(len(names))+": ")
	}
	others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == current })
	if len(others) < len(names) {
		line = line.Add(draw.Accent|draw.Bold, current)
		others = slices.Insert(others, 0, "")
	}
	return line.Add(draw.Dim, strings.Join(others, ", "))
}
