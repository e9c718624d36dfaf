package draw

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/lipgloss"

	"github.com/tfpeel/tfpeel/model"
)

// The signs, named by meaning. Each is one cell wide.
const (
	SignError           = "✘"
	SignWarning         = "▲"
	SignNote            = "•"
	SignAdded           = "+"
	SignChanged         = "~"
	SignRemoved         = "-"
	SignReplace         = "±"
	SignDone            = "✔"
	SignSkipped         = "○"
	SignUnknown         = "?"
	SignTo              = "→"
	SignFrom            = "←"
	SignInside          = "↳"
	SignWins            = "●" // this and the next three: a layer's setting of a variable
	SignReplaced        = "○"
	SignNotApplied      = "◌"
	SignIgnored         = "!"
	SignApplied         = "─" // this and the next: the line between two layers
	SignPending         = "╌"
	SignCursor          = "›"
	SignCursorUnfocused = "·"
	SignUp              = "↑"
	SignDown            = "↓"
	SignOpen            = "▾"
	SignFolded          = "▸"
	SignPrevious        = "‹"
	SignNext            = "›"
	SignSeparator       = "·"
	SignCut             = "…"
	SignPlaying         = "▶"
	SignLive            = "●" // following a presenter
	SignSizeBar         = "■"
	SignIterationBar    = "▏"
	SignTourBar         = "▌"
	SignSpace           = "·" // this and the next three: whitespace made visible
	SignTab             = "→"
	SignCarriageReturn  = "␍"
	SignLineBreak       = "↵"
)

var paneBorder, treeBorder, emphasisBorder = lipgloss.RoundedBorder(), lipgloss.NormalBorder(), lipgloss.ThickBorder()

// The lines of a tree.
var (
	TreeChild = treeBorder.MiddleLeft
	TreeLast  = treeBorder.BottomLeft
	TreeLine  = treeBorder.Left
)

// Branch gives what goes before a child in a tree of one level.
func Branch(last bool) Line {
	if last {
		return Text(Border, TreeLast+treeBorder.Top+" ")
	}
	return Text(Border, TreeChild+treeBorder.Top+" ")
}

// FoldSign gives the two cells before a row of a tree that folds.
func FoldSign(folds, open bool) Line {
	switch {
	case open:
		return Text(Dim, SignOpen+" ")
	case folds:
		return Text(Dim, SignFolded+" ")
	}
	return Space(2)
}

// Margin gives what goes before a line of source: its number, in a column of some digits, and a rule.
func Margin(style Style, number string, digits int) Line {
	rule := paneBorder.Left
	if style == Accent {
		rule = emphasisBorder.Left
	}
	return Text(style, fmt.Sprintf("%*s %s ", digits, number, rule))
}

var (
	changeSigns = map[model.ChangeKind]Line{
		"": Space(1), model.Added: Text(Good|Bold, SignAdded), model.Removed: Text(Bad|Bold, SignRemoved),
		model.Changed: Text(Warning|Bold, SignChanged), model.Moved: Text(Warning|Bold, SignTo),
	}
	severityStyles = map[model.Severity]Style{model.Error: Bad, model.Warning: Warning, model.Note: Accent}
	severitySigns  = map[model.Severity]string{model.Error: SignError, model.Warning: SignWarning, model.Note: SignNote}
)

// ChangeSign gives the sign of a change, or a space for none.
func ChangeSign(kind model.ChangeKind) Line { return changeSigns[kind] }

// SignOf is ChangeSign, except that an instance which is replaced or re-keyed, and so destroyed, has a sign of its own.
func SignOf(change model.Change) Line {
	if isReplaced := change.Effect != nil && change.Effect.Action == model.ActionReplace; isReplaced || change.Kind == model.Moved && !change.Kept {
		return Text(Bad|Bold, SignReplace)
	}
	return changeSigns[change.Kind]
}

// Severity gives the colour and the sign of a severity. The sign is empty for none.
func Severity(severity model.Severity) (Style, string) {
	return severityStyles[severity], severitySigns[severity]
}

// Severities lists the severities in the order that they are shown.
var Severities = []model.Severity{model.Error, model.Warning, model.Note}

// WorstFirst compares diagnostics for sorting by severity.
func WorstFirst(a, b model.Diagnostic) int {
	return slices.Index(Severities, a.Severity) - slices.Index(Severities, b.Severity)
}

// Badge gives a severity's sign after a space, or nothing for none.
func Badge(severity model.Severity) Line {
	if severity == "" {
		return nil
	}
	return Text(severityStyles[severity], " "+severitySigns[severity])
}

// Summary gives a diagnostic's sign and summary, in the colour of its severity.
func Summary(d *model.Diagnostic) Line {
	return Text(severityStyles[d.Severity], severitySigns[d.Severity]+" "+d.Summary)
}

// ErrorText gives an error's sign, summary and detail as one paragraph.
func ErrorText(d *model.Diagnostic) Line {
	return Text(Bad|Bold, SignError+" "+d.Summary+". ").Add(Plain, d.Detail)
}
