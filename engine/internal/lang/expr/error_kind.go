package expr

import "github.com/hashicorp/hcl/v2"

// ErrorKind tells errors apart, so that no other code has to read their wording.
// An error that needs to say more has an Extra of its own type, such as Miss.
type ErrorKind int

// The kinds of error. One that tfpeel makes has its kind as its Extra.
const (
	OtherError ErrorKind = iota
	OverLimit
	UnsetVariable
	BadForEach
	DuplicateKey
	BadInterpolation
	InconsistentBranches
	UnknownFunction
	WrongArgumentCount
)

// hclKinds is by summary, since HCL gives its errors no codes.
var hclKinds = map[string]ErrorKind{
	"Duplicate object key":                  DuplicateKey,
	"Invalid template interpolation value":  BadInterpolation,
	"Inconsistent conditional result types": InconsistentBranches,
	"Call to unknown function":              UnknownFunction,
	"Not enough function arguments":         WrongArgumentCount,
	"Too many function arguments":           WrongArgumentCount,
}

// KindOf classifies an error.
func KindOf(diag *hcl.Diagnostic) ErrorKind {
	if kind, ok := diag.Extra.(ErrorKind); ok {
		return kind
	}
	return hclKinds[diag.Summary]
}

// Mark gives an error this kind, and returns it.
func (k ErrorKind) Mark(diag *hcl.Diagnostic) *hcl.Diagnostic {
	diag.Extra = k
	return diag
}
