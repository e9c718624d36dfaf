// Package console evaluates expressions in the scope of what was selected, and
// shows each result as a value to explore and trace.
package console

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Console is the page. It keeps its history from one visit to the next.
type Console struct {
	view.Base
	scope engine.Scope
	input input
	// expr is the last expression entered. It is evaluated again at each layer.
	expr      string
	result    view.Answer[question, *engine.Result]
	shown     question
	inspector *inspect.Inspector
}

type question struct {
	snapshot *engine.Snapshot
	scope    engine.Scope
	text     string
}

// New returns an empty console.
func New(shell view.Shell) *Console {
	return &Console{Base: view.Base{Shell: shell}, inspector: inspect.New(shell)}
}

// Enter readies the console for typing in a scope.
func (c *Console) Enter(scope engine.Scope) {
	if scope != c.scope {
		c.scope, c.expr = scope, ""
	}
	c.inspector.Focus = inspect.Outside
}

// Here implements [view.View].
func (c *Console) Here() view.Spot {
	selection := c.inspector.Here()
	selection.Scope = c.scope
	return selection
}

// Typing implements [view.TextInput].
func (c *Console) Typing() bool { return c.inspector.Focus == inspect.Outside }

// Type implements [view.TextInput].
func (c *Console) Type(key tea.KeyMsg) {
	c.input.Type(key)
	c.input.completing = false
}

// Bindings implements [view.View].
func (c *Console) Bindings() []view.Binding {
	typing, blank := c.Typing(), strings.TrimSpace(c.input.Text()) == ""
	return slices.Concat([]view.Binding{
		view.Key("evaluate", c.evaluate, "enter").Hinted("evaluate").When(typing && !blank),
		view.Key("complete a name, a key or a function", func() { c.input.completing = true }, "tab").
			Hinted("complete").When(typing && !blank),
		view.Key("on an empty line, explore the result", c.inspector.Cycle, "tab").
			Hinted("explore").When(c.expr != "" && (blank || !typing)),
		view.Key("recall an earlier expression", func() { c.input.recall(-1) }, "up", "ctrl+p").
			HintedAs(draw.SignUp+" "+draw.SignDown, "history").When(typing),
		view.Key("recall a later expression", func() { c.input.recall(1) }, "down", "ctrl+n").When(typing),
		view.Key("start a new line", func() { c.input.Insert("\n") }, "alt+enter", "ctrl+j").When(typing),
		view.Key("close the console", func() { c.Shell.Back() }, "esc").Hinted("close").When(typing),
	}, c.inspector.Bindings(), []view.Binding{
		view.Key("go back a pane", c.inspector.Leave, "esc").Hinted("back").When(!typing),
	})
}

func (c *Console) evaluate() {
	c.expr = c.input.submit()
	c.inspector.Select("")
}

// Draw implements [view.View].
func (c *Console) Draw(size draw.Size) draw.Block {
	snapshot, scope, expr := c.Scene.Snapshot, c.scope, c.expr
	title := draw.Text(draw.Plain, "Console").Add(draw.Dim, " in "+cmp.Or(scope.Address, "the root module"))
	lines := c.input.draw(c.Shell, question{snapshot: snapshot, scope: scope}, size.Width-4, c.Typing())
	prompt := draw.Pane{Title: title, Focused: c.Typing(), Rows: len(lines), Body: func(size draw.Size) draw.Block {
		return draw.Indent(lines[max(len(lines)-size.Height, 0):])
	}}
	if expr == "" {
		return draw.Stack(size, prompt, draw.Message("Result", draw.Dim,
			"Type any expression, such as keys(local.x) or each.value. It sees what the selection sees."))
	}
	asked := question{snapshot, scope, expr}
	ready := c.result.Get(c.Shell, asked, func(ctx context.Context) (*engine.Result, error) { return snapshot.Eval(ctx, expr, scope) })
	if ready && c.shown != asked {
		c.shown = asked
		c.inspector.Show(c.Scene, subject(expr, c.result.Value, c.result.Err))
	}
	if c.shown.text != expr {
		return draw.Stack(size, prompt, draw.Message("Result", draw.Dim, "Evaluating…"))
	}
	return draw.Stack(size, append([]draw.Pane{prompt}, c.inspector.Panes(size.Width-2)...)...)
}

func subject(expr string, result *engine.Result, err error) inspect.Subject {
	subject := inspect.Subject{Title: strings.Join(strings.Fields(expr), " ")}
	if err != nil {
		subject.Notes = draw.Block{draw.Text(draw.Bad, err.Error())}
		return subject
	}
	failed := false
	for _, diag := range result.Diagnostics {
		subject.Notes = append(subject.Notes, draw.Summary(&diag))
		for _, fact := range present.Short.Diagnostic(&diag, 0) {
			subject.Notes = append(subject.Notes, fact.Label.Join(fact.Line, draw.Space(min(fact.Where.Width(), 2)), fact.Where))
		}
		failed = failed || diag.Severity == model.Error
	}
	if failed {
		return subject
	}
	subject.Value, subject.Trace = result.Value, result.Why
	if count := result.Value.Len(); count > 0 {
		subject.Notes = append(subject.Notes, draw.Text(draw.Dim, result.Value.TypeName()+" with "+draw.Count(count, "element")))
	}
	return subject
}
