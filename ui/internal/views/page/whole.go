package page

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// Whole shows one environment in every root: the roots in the order to apply them in, or what a search finds in them.
type Whole struct {
	view.Base
	answer view.Answer[*engine.Project, *wholeRows]
	list   widget.FilterList[wholeRow]
	// shown and isSearching say which rows the list has.
	shown       *wholeRows
	isSearching bool
}

type wholeRows struct{ roots, leaves []wholeRow }

// wholeRow is a root, or with an address one of its leaves.
type wholeRow struct {
	root *model.LinkedRoot
	// name is the root's, without the folder that all share.
	name, address string
	value         model.Value
	// text is what a search looks in.
	text   string
	counts draw.Line
}

// NewWhole returns the page for the open environment.
func NewWhole(shell view.Shell) *Whole {
	return &Whole{Base: view.Base{Shell: shell}, list: widget.FilterList[wholeRow]{
		Key:  func(row wholeRow) string { return row.name + " " + row.address },
		Text: func(row wholeRow) string { return row.text },
		Near: func(row wholeRow, wanted string) bool {
			return row.address == "" && strings.HasPrefix(wanted, row.name+" ")
		},
	}}
}

// Bindings implements [view.View].
func (w *Whole) Bindings() []view.Binding {
	follow := func() {
		row := w.list.Current()
		w.Shell.Follow(view.Target{In: row.root.OtherRoot, Address: row.address})
	}
	return slices.Concat([]view.Binding{view.Key("open the root, at the value", follow, "enter").Hinted("open").When(len(w.list.Rows) > 0)}, w.list.Bindings(w.Shell))
}

func listWhole(roots []model.LinkedRoot, label string) *wholeRows {
	var choices []Choice
	for _, root := range roots {
		choices = append(choices, Choice{Group: root.Name})
	}
	rows, shared := &wholeRows{}, sharedFolder(choices)
	for i := range roots {
		row := wholeRow{root: &roots[i], name: strings.TrimPrefix(roots[i].Name, shared), counts: rootCounts(roots[i].Snapshot)}
		if name := roots[i].Environment; name != label && name != model.DefaultEnvironment {
			row.name += " (" + name + ")"
		}
		row.text = row.name
		rows.roots, rows.leaves = append(rows.roots, row), append(rows.leaves, row)
		if roots[i].Snapshot.Root == nil {
			continue
		}
		add := func(address string, value model.Value) {
			for at, leaf := range value.Leaves() {
				rows.leaves = append(rows.leaves, wholeRow{root: row.root, name: row.name, address: address + at, value: leaf, text: address + at + " " + leaf.String()})
			}
		}
		for block := range roots[i].Snapshot.Root.All() {
			if !block.IsResource() && !strings.HasPrefix(block.Address, "module.") {
				add(block.Address, block.Value)
			}
			for _, instance := range block.Instances {
				add(instance.Address, instance.Value)
			}
		}
	}
	return rows
}

func rootErrors(snapshot model.Snapshot) []model.Diagnostic {
	return slices.DeleteFunc(slices.Clone(snapshot.Diagnostics), func(d model.Diagnostic) bool { return d.Severity != model.Error })
}

// rootCounts has a plus, as in "75+ resources", where a module is not loaded or a block is not expanded.
func rootCounts(snapshot model.Snapshot) draw.Line {
	resources, hasMore := 0, false
	if snapshot.Root != nil {
		for block := range snapshot.Root.All() {
			if block.Kind == model.BlockResource {
				resources += len(block.Instances)
			}
			isCall := block.Kind == model.BlockModule
			hasMore = hasMore || isCall && !block.Loaded || (isCall || block.Kind == model.BlockResource) && block.State != model.Evaluated
		}
	}
	line := draw.Text(draw.Plain, draw.Count(resources, "resource"))
	if hasMore {
		line = draw.Text(draw.Plain, strconv.Itoa(resources)+"+ resources")
	}
	if errors := len(rootErrors(snapshot)); errors > 0 {
		line = line.Add(draw.Bad, " "+draw.SignError+strconv.Itoa(errors))
	}
	return line
}

// Draw implements [view.View].
func (w *Whole) Draw(size draw.Size) draw.Block {
	project, label := w.Scene.Project, w.Scene.Project.Label()
	title := "All of " + label
	isReady := w.answer.Get(w.Shell, project, func(ctx context.Context) (*wholeRows, error) {
		roots, err := project.WholeEnvironment(ctx, label)
		return listWhole(roots, label), err
	})
	switch rows := w.answer.Value; {
	case isReady && w.answer.Err != nil:
		return draw.Stack(size, draw.Message(title, draw.Bad, w.answer.Err.Error()))
	case rows == nil:
		return draw.Stack(size, draw.Message(title, draw.Dim, "Evaluating each root…"))
	case rows != w.shown || w.isSearching != w.list.Filter.On():
		if w.shown, w.isSearching = rows, w.list.Filter.On(); w.isSearching {
			w.list.Set(rows.leaves)
		} else {
			w.list.Set(rows.roots)
		}
	}
	if w.isSearching {
		cells := func(row wholeRow) []draw.Line {
			return []draw.Line{draw.Text(draw.Keyword, row.name), draw.Text(draw.Plain, row.address), draw.Value(row.value).Cut(size.Width / 3)}
		}
		return draw.Stack(size, w.list.Pane(title, "", true, cells, draw.Path, draw.Path, draw.Prose))
	}
	cells := func(row wholeRow) []draw.Line {
		return []draw.Line{draw.Text(draw.Bold, row.name), row.counts, rootNames("reads", row.root.Reads, size.Width), rootNames("feeds", row.root.Feeds, size.Width)}
	}
	panes := []draw.Pane{w.list.Pane(title+", in the order to apply", "No root has this environment.", true, cells, draw.Path, draw.Prose, draw.Prose, draw.Prose)}
	if len(w.list.Rows) > 0 {
		lines := rootDetail(w.list.Current().root, size.Width-4)
		const rows = 5 // the same for every root, so that the list does not jump
		panes = append(panes, draw.TextPane(draw.Text(draw.Plain, w.list.Current().root.String()), max(rows, size.Height/4), lines))
	}
	return draw.Stack(size, panes...)
}

// rootNames gives the names where a wide screen has room for them, and else their number.
func rootNames(verb string, roots []model.OtherRoot, width int) draw.Line {
	names := shortNames(roots)
	switch {
	case len(roots) == 0:
		return nil
	case len(names) > (width-60)/2-len(verb):
		names = draw.Count(len(roots), "root")
	}
	return draw.Text(draw.Dim, verb+" ").Add(draw.Keyword, names)
}

func shortNames(roots []model.OtherRoot) string {
	var names []string
	for _, root := range roots {
		names = append(names, path.Base(root.Name))
	}
	return strings.Join(names, ", ")
}

func rootDetail(root *model.LinkedRoot, width int) (lines draw.Block) {
	add := func(label string, style draw.Style, text string) {
		if text != "" {
			lines = append(lines, draw.Wrap(style, text, width-len(label)).Labelled(draw.Text(draw.Dim, label))...)
		}
	}
	if errors := rootErrors(root.Snapshot); len(errors) > 0 {
		add("error  ", draw.Bad, strings.TrimSpace(errors[0].Summary+"  "+errors[0].Place.String()))
	}
	add("reads  ", draw.Keyword, shortNames(root.Reads))
	add("feeds  ", draw.Keyword, shortNames(root.Feeds))
	for _, link := range root.Links {
		if link.Reason != "" {
			add("       ", draw.Unknown, link.Address+": "+link.Reason)
		}
	}
	if lines == nil {
		add("", draw.Dim, "It reads no other root, and none here reads it.")
	}
	return lines
}
