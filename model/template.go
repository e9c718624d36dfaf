package model

// TemplateUse is one place where a configuration renders a template.
type TemplateUse struct {
	// Address is the string that the template gives. One that is worked into a
	// value further, as by base64encode, has #1, #2… after that value's address.
	Address string
	// Name is the template's file, or else "heredoc", "templatestring" or "string".
	Name  string
	Place Place
}

// Template is a template with its output.
type Template struct {
	TemplateUse
	// Source holds the template. The places of the pieces are in it.
	Source Source
	// Value is the output as Terraform has it: unknown if any piece is.
	Value Value
	Lines []OutputLine
	// Problem is the template's first error, placed in the template itself.
	Problem *Diagnostic
}

// OutputLine is one line of a template's output.
type OutputLine struct {
	// Pieces join to the line, with its line ending.
	Pieces []Piece
	// Iteration gives the variables of the for directives around it, as in n = 1.
	Iteration string
}

// PieceKind says where a piece of output came from.
type PieceKind string

// The kinds of piece.
const (
	// PieceText is the template's own text, and PieceValue an interpolation.
	PieceText  PieceKind = "text"
	PieceValue PieceKind = "value"
	// PieceHole stands for an unknown, as ‹address›.
	PieceHole   PieceKind = "hole"
	PieceMasked PieceKind = "masked"
	PieceFailed PieceKind = "failed"
	// PieceStripped is whitespace that a ~ removed. It is not in the output.
	PieceStripped PieceKind = "stripped"
)

// Piece is a stretch of output within one line.
type Piece struct {
	Kind  PieceKind
	Text  string
	Place Place
}

// String gives the line with its line ending, and without what was stripped.
func (l OutputLine) String() string {
	var text []byte
	for _, piece := range l.Pieces {
		if piece.Kind != PieceStripped {
			text = append(text, piece.Text...)
		}
	}
	return string(text)
}
