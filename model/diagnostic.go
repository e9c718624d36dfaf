package model

// Severity is the weight of a diagnostic.
type Severity string

// The severities. Only an error would stop Terraform.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Diagnostic is an error, a remark about the load, or a finding.
type Diagnostic struct {
	Severity Severity
	// Code names a finding. It is empty for everything else.
	Code string
	// Summary is Terraform's own for an error that Terraform reports too.
	Summary, Detail string
	// Mend says what to change, where tfpeel can tell.
	Mend  string
	Place Place
	// Address is the first instance or value concerned.
	Address string
	// Affected lists the instances, attributes or values concerned.
	Affected []string
	// Count is the number of times that this one cause was met.
	Count int
	// Iteration gives the loop variables at the failure, as in host = "a".
	Iteration string
	// Related holds the other places involved, the cause first.
	Related []Related
	// Assume is the address to assume, for a reference to what the root module does not declare.
	Assume string
	// CuredBy is the later layer that makes an error go away, or 0.
	CuredBy int
}

// Related is a place that bears on a diagnostic.
type Related struct {
	Text  string
	Place Place
	Layer int
}

// Rule describes one kind of finding.
type Rule struct {
	// Code is that of the rule's diagnostics, and what --ignore takes.
	Code     string
	Severity Severity
	// Description says in one sentence what the rule finds. Help says why that
	// happens and what to do. Both are plain text.
	Description, Help string
}
