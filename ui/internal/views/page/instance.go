package page

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Instance answers what people ask of one instance: why it exists, what it reads, what reads it, its disks, and where else it is.
type Instance struct {
	view.Base
	address string
	links   widget.Links
	source  widget.Source
	// The slower answers come lower on the page, so that no row moves when one arrives.
	own       view.Answer[instanceKey, []widget.Link]
	readers   view.Answer[*engine.Snapshot, []widget.Link]
	elsewhere view.Answer[*view.Environments, []widget.Link]
}

type instanceKey struct {
	snapshot *engine.Snapshot
	width    int
}

// NewInstance returns the page for an instance's address.
func NewInstance(shell view.Shell, address string) *Instance {
	return &Instance{Base: view.Base{Shell: shell}, address: address, links: widget.Links{List: widget.List{Cursor: 1}}}
}

// Here implements [view.View].
func (p *Instance) Here() view.Spot {
	target, rows := p.links.Target(), p.links.Rows
	return view.Spot{Address: target.Address, Place: target.Place, Answer: func() string { return p.address + "\n" + widget.LinksText(rows) }}
}

// Bindings implements [view.View].
func (p *Instance) Bindings() []view.Binding {
	follow := view.Key("go to what the row names", func() { p.Shell.Follow(p.links.Target()) }, "enter")
	return append(p.links.Bindings(len(p.links.Rows), nil), follow.Hinted("follow"))
}

// Draw implements [view.View].
func (p *Instance) Draw(size draw.Size) draw.Block {
	snapshot, environments, address := p.Scene.Snapshot, p.Scene.Environments, p.address
	width, rows := size.Width-widget.Gutter-3, []widget.Link(nil)
	add := func(ready bool, found []widget.Link, err error) {
		switch {
		case !ready:
			found = []widget.Link{{Left: draw.Text(draw.Dim, "Searching…")}}
		case err != nil:
			found = widget.Prose(draw.Wrap(draw.Warning, err.Error(), width), view.Target{})
		}
		rows = append(rows, found...)
	}
	ready := p.own.Get(p.Shell, instanceKey{snapshot, width}, func(ctx context.Context) ([]widget.Link, error) {
		return presenceRows(ctx, snapshot, address, width)
	})
	if !ready {
		return draw.Stack(size, draw.Message(address, draw.Dim, "Searching…")) // The cursor keeps its row meanwhile.
	}
	if add(ready, p.own.Value, p.own.Err); p.own.Err == nil {
		ready = p.readers.Get(p.Shell, snapshot, func(ctx context.Context) ([]widget.Link, error) { return readerRows(ctx, snapshot, address) })
		add(ready, p.readers.Value, p.readers.Err)
	}
	if all := environments.All(); len(all) > 1 && ready {
		ready = p.elsewhere.Get(p.Shell, environments, func(ctx context.Context) ([]widget.Link, error) { return environmentRows(ctx, all, address) })
		add(ready, p.elsewhere.Value, p.elsewhere.Err)
	}
	p.links.Rows = rows
	page := p.links.Pane(draw.Text(draw.Plain, address), true)
	page.Note = p.links.Position(len(rows))
	return draw.Stack(size, p.source.After([]draw.Pane{page}, p.Base, p.links.Target().Place, true)...)
}

// section puts rows under a heading, or the words for there being none.
func section(heading, none string, rows []widget.Link) []widget.Link {
	if len(rows) == 0 {
		rows = []widget.Link{{Left: draw.Text(draw.Dim, none)}}
	}
	for n := range rows {
		rows[n].Left = draw.Space(2).Join(rows[n].Left)
	}
	return slices.Insert(rows, 0, widget.Link{Left: draw.Text(draw.Bold, heading)})
}

func addressLink(address string, remark draw.Line) widget.Link {
	return widget.Link{Left: draw.Text(draw.Plain, address).Join(draw.Space(2), remark), Target: view.Target{Address: address}}
}

func presenceRows(ctx context.Context, snapshot *engine.Snapshot, address string, width int) ([]widget.Link, error) {
	presence, err := snapshot.WhyExists(ctx, address)
	if err != nil {
		return nil, err
	}
	var why, reads []widget.Link
	for _, reason := range presence.Reasons {
		line := draw.Text(draw.Plain, reason.Address).Add(draw.Dim, " gives ").Join(draw.Value(reason.Value))
		why = append(why, widget.Link{Left: line.CutMiddle(width - 2), Target: view.Target{Place: widget.At(reason.Steps, 0).Place}})
		why = append(why, inspect.ChainRows(new(present.Tidy(reason)), width-2)...)
	}
	for _, read := range presence.Reads {
		reads = append(reads, addressLink(read, nil))
	}
	return slices.Concat(section("Why it exists", "Neither it nor a call around it has a count or a for_each.", why),
		section("What it reads", "No variable and no other instance.", reads)), nil
}

// readerRows gives the instances and outputs that read an instance, each with the attributes in which, and then its disks.
func readerRows(ctx context.Context, snapshot *engine.Snapshot, address string) ([]widget.Link, error) {
	uses, err := snapshot.Uses(ctx, address)
	if err != nil {
		return nil, err
	}
	var readers, disks []widget.Link
	holder := func(use model.Use) string {
		_, _, path, _ := snapshot.Locate(use.Address) // a use that cannot be located keeps its whole address
		return strings.TrimSuffix(use.Address, path)
	}
	for _, group := range present.GroupBy(uses, holder) {
		reader := holder(group[0])
		in := draw.Text(draw.Dim, strings.TrimPrefix(strings.TrimPrefix(group[0].Address, reader), "."))
		if len(group) > 1 {
			in = in.Add(draw.Dim, " and "+draw.Count(len(group)-1, "other value"))
		}
		readers = append(readers, addressLink(reader, in))
		readers[len(readers)-1].Target.Address = group[0].Address
	}
	rows := section("What reads it", "No value of an instance or an output that was evaluated.", readers)
	all, err := snapshot.Disks(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range present.Disks(all).Rows {
		if r.Depth == 0 || !slices.Contains([]string{r.Machine.Address, r.Disk.Address, r.Disk.Via}, address) {
			continue
		}
		line := r.Line.Join(draw.Space(2), r.Size, draw.Space(2), r.Type, draw.Space(2), r.Link)
		if r.Machine.Address != address && r.Machine.Address != "" {
			line = line.Add(draw.Dim, " on "+r.Machine.Address)
		}
		disks = append(disks, widget.Link{Left: line, Target: view.Target{View: view.Disks, Address: r.Address, Place: r.Place}})
	}
	if len(disks) > 0 {
		rows = append(rows, section("Its disks", "", disks)...)
	}
	return rows, nil
}

func environmentRows(ctx context.Context, all []view.Environment, address string) ([]widget.Link, error) {
	outcomes, err := engine.EachOpened(ctx, len(all), func(n int) (*engine.Project, error) { return all[n].Open() })
	if err != nil {
		return nil, err
	}
	widest := 0
	for _, environment := range all {
		widest = max(widest, draw.Text(draw.Plain, environment.Name).Width())
	}
	rows := make([]widget.Link, len(all))
	for n, outcome := range outcomes {
		rows[n].Left = draw.Text(draw.Plain, all[n].Name).Fit(widest + 2)
		if outcome.Failure != nil {
			rows[n].Left = rows[n].Left.Add(draw.Bad, outcome.Failure.Detail)
			continue
		}
		state := draw.Text(draw.Good, "exists")
		if _, instance, _, _ := outcome.Value.Locate(address); instance == "" { // WhyNot says more than the error
			state = draw.Text(draw.Dim, "no such instance was found")
			absence, failure := outcome.Value.WhyNot(ctx, address)
			if failure != nil {
				return nil, failure
			}
			if absence != nil {
				state = draw.Text(draw.Dim, absence.Text)
			} else if widget.At(outcome.Value.Diagnostics, 0).Severity == model.Error {
				state = state.Add(draw.Warning, ", but there are errors")
			}
		}
		rows[n].Left, rows[n].Target = rows[n].Left.Join(state), view.Target{Environment: all[n].Name, Address: address}
	}
	return section("In which environments", "", rows), nil
}
