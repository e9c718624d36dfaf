package model

// Rule describes one kind of finding.
type Rule struct {
	// Code is that of the rule's diagnostics, and what --ignore takes.
	Code     string
	Severity Severity
	// Description says in one sentence what the rule finds. Help says why that
	// happens and what to do. Both are plain text.
	Description, Help string
}
