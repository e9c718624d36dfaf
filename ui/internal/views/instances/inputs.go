package instances

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

const (
	// fewInputs is the most missing inputs that are listed without a group around them.
	fewInputs = 5

	checkoutID, downloadsID = "#checkout ", "#downloads"
)

// lacking is what a snapshot waits for that the user can supply: root variables, checkouts and remote modules.
type lacking struct {
	answer view.Answer[*engine.Snapshot, []model.Unknown]
	// unknowns says, by a variable's address, how much waits for it. It belongs to the snapshot ranked.
	unknowns map[string]model.Unknown
	ranked   *engine.Snapshot
	// mayLack is set if any root variable has no known value.
	mayLack bool
	// inputs are in the order of how much waits for them, and nameWidth is that of the longest address.
	inputs    []*model.Block
	nameWidth int
	// modules has a row for each missing checkout, and one for all that can be downloaded.
	modules []row
}

// mayBeUnknown reports whether a block is a root variable that shows no value. A masked one may have none.
func mayBeUnknown(block *model.Block) bool {
	return strings.HasPrefix(block.Address, "var.") && (block.Missing || block.Value.Kind() == model.KindUnknown || block.Value.Sensitive())
}

func (l *lacking) isInput(block *model.Block) bool {
	_, isWaitedFor := l.unknowns[block.Address]
	return mayBeUnknown(block) && (block.Missing || isWaitedFor)
}

// list uses the last ranking until a new one arrives, so that the rows hold still.
func (l *lacking) list(scene *view.Scene) {
	l.inputs, l.nameWidth, l.mayLack = nil, 0, false
	for _, block := range scene.Snapshot.Root.Blocks {
		l.mayLack = l.mayLack || mayBeUnknown(block)
		if l.isInput(block) {
			l.inputs, l.nameWidth = append(l.inputs, block), max(l.nameWidth, len(block.Address))
		}
	}
	slices.SortStableFunc(l.inputs, func(a, b *model.Block) int {
		first, second := l.unknowns[a.Address], l.unknowns[b.Address]
		return cmp.Or(len(second.Blocks)-len(first.Blocks), second.Values-first.Values, len(scene.Likely(b.Address))-len(scene.Likely(a.Address)))
	})
	l.modules = missingModules(scene.Snapshot.Root)
}

func missingModules(root *model.Module) (rows []row) {
	downloads := &group{isNotice: true, name: "D downloads the remote modules",
		about: "D downloads the remote modules of the whole repository, with your own terraform or tofu. F downloads only these."}
	for block := range root.All() {
		switch checkout := block.Checkout; {
		case block.Fetchable && (len(block.Instances) > 0 || block.State == model.Waiting):
			downloads.blocks = append(downloads.blocks, block)
		case checkout != nil:
			at := slices.IndexFunc(rows, func(r row) bool { return r.id == checkoutID+checkout.Dir })
			if at < 0 {
				notice := &group{isNotice: true, name: checkout.Dir + " is not checked out", about: checkoutAdvice(checkout)}
				at, rows = len(rows), append(rows, row{id: checkoutID + checkout.Dir, group: notice})
			}
			rows[at].group.blocks = append(rows[at].group.blocks, block)
		}
	}
	if len(downloads.blocks) > 0 {
		rows = append(rows, row{id: downloadsID, group: downloads})
	}
	return rows
}

func checkoutAdvice(checkout *model.Checkout) string {
	return "At the top of the repository, run: " + checkout.Command
}

// rank asks in the background how much waits for each input. A cursor that the user has not moved then goes to the first.
func (v *View) rank() {
	l, snapshot := &v.lacking, v.Scene.Snapshot
	ask := func(ctx context.Context) ([]model.Unknown, error) { return snapshot.Unknowns(ctx) }
	if l.ranked == snapshot || l.mayLack && !l.answer.Get(v.Shell, snapshot, ask) {
		return
	}
	l.unknowns, l.ranked = map[string]model.Unknown{}, snapshot
	for _, unknown := range l.answer.Value {
		if l.mayLack && strings.HasPrefix(unknown.Address, "var.") {
			l.unknowns[unknown.Address] = unknown
		}
	}
	if l.mayLack {
		if v.wanted == v.suggested && v.inTree() {
			v.wanted = ""
		}
		l.list(v.Scene)
		v.rebuild()
	}
	v.suggested = ""
}

// missing adds the rows of what the root module lacks. Many inputs start folded, unless a block waits for one.
func (b *builder) missing() {
	l := b.lacking
	for _, r := range l.modules {
		if !b.filter.On() {
			b.add(r, -1)
		}
	}
	if len(l.inputs) > fewInputs {
		inputs := group{name: "missing inputs", about: "These variables have no value that can be read offline.", blocks: l.inputs}
		b.group(&inputs, -1, len(l.unknowns[l.inputs[0].Address].Blocks) > 0)
		return
	}
	for _, block := range l.inputs {
		b.block(block, -1, false)
	}
}

// inputRemark says how much waits for an input, and offers its likely value.
func (v *View) inputRemark(block *model.Block, width int) draw.Line {
	state, unknown := " unknown", v.lacking.unknowns[block.Address]
	if block.Missing {
		state = " not set"
	}
	line := draw.Text(draw.Warning, state)
	if count := len(unknown.Blocks); count > 0 {
		line = line.Add(draw.Unknown, "  "+draw.Count(count, "block"))
	} else if unknown.Values > 0 {
		line = line.Add(draw.Dim, "  "+draw.Count(unknown.Values, "value"))
	}
	if likely := v.Scene.Likely(block.Address); likely != "" {
		line = line.Add(draw.Accent, "  "+model.Quote(likely)+"?")
	}
	return draw.Space(min(v.lacking.nameWidth, width/2) - len(block.Address)).Join(line)
}

func (v *View) inputNotes(block *model.Block) (notes, listed draw.Block) {
	notes = draw.Block{draw.Text(draw.Plain, "Press enter to type a value.")}
	if likely := v.Scene.Likely(block.Address); likely != "" {
		notes = draw.Block{
			draw.Text(draw.Plain, "The environment's name suggests ").Add(draw.Accent, model.Quote(likely)).Add(draw.Plain, ", which may be wrong."),
			draw.Text(draw.Dim, "enter assumes it, A does so for every environment, and = takes another value."),
		}
	}
	unknown, isWaitedFor := v.lacking.unknowns[block.Address]
	if !isWaitedFor {
		return append(notes, draw.Text(draw.Warning, notSet)), nil
	}
	notes = append(notes, draw.Text(draw.Warning, present.UnknownReason(unknown)))
	for _, waiting := range unknown.Blocks[:min(len(unknown.Blocks), mostListed)] {
		listed = append(listed, draw.Text(draw.Dim, "  "+waiting))
	}
	return notes, listed
}
