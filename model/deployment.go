package model

import "strings"

// UnknownWorkspace stands for the name of a workspace that is chosen where tfpeel cannot see it.
const UnknownWorkspace = "(unknown)"

// Deployment is what a pipeline, or a workspace that another root declares, gives an environment besides its var-files.
type Deployment struct {
	// At is the command, or the block that declares the workspace. It is zero where a job may or may not be this environment's.
	At Span
	// IsWhole is set if the command itself was read, so that it passes nothing more.
	IsWhole bool
	// Variables are in the order applied.
	Variables []Passed
	// Env holds the environment variables that a Terragrunt unit's get_env can read.
	Env []Passed
	// Workspace is nil if none is selected. A known one is the Environment's Workspace too.
	Workspace *Passed
	// Organization is the one in HCP Terraform that holds the workspace, if that is known.
	Organization string
	// Backend holds each -backend-config in order: a Name and its value, or with no Name the path of a file.
	Backend []Passed
	// Files has a checksum for the path of each file that all this was read from.
	Files map[string]uint32
	// Secrets are the stretches of those files that hold a workspace's sensitive values.
	Secrets []Span
	// ForOthers are expressions in those files that only give variables to other workspaces.
	ForOthers []Span
}

// BeneathFiles is the After of a TF_VAR_, which loses even to the files that Terraform reads by itself.
const BeneathFiles = -1

// Passed is a text that Terraform is given, or the reason why it is unknown.
type Passed struct {
	// Name is empty for a var-file that cannot be read, which may set any variable.
	Name  string
	Parts []Literal
	// Unknown ends the sentence "It is unknown, since ...". It is empty for a known text.
	Unknown string
	// At is where it is passed.
	At Span
	// After is how many of the environment's VarFiles are applied before it, or BeneathFiles.
	After int
	// IsExpression is set if the text is HCL whatever the variable's type.
	IsExpression bool
	// OnlyOverDefault is set for a mere doubt, which says nothing of a required variable.
	OnlyOverDefault bool
}

// Text joins the parts.
func (p Passed) Text() string {
	var text strings.Builder
	for _, part := range p.Parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Literal is a part of a text, and where it is written.
type Literal struct {
	Text string
	Span
}

// Span is a Place whose File is a path in the file system, with its offsets in bytes.
type Span struct {
	Place
	From, To int
}

// UnreadFile is a pipeline's file that is broken or too large, by its path in the file system.
type UnreadFile struct{ File, Reason string }

// IsDeployed reports whether a pipeline or a declared workspace is seen to plan the environment.
func (e Environment) IsDeployed() bool { return e.Deployment != nil && !e.Deployment.At.IsZero() }

// Diagnostic gives the remark on the file, which is called name.
func (u UnreadFile) Diagnostic(name string) Diagnostic {
	return Diagnostic{Severity: Note, Summary: "Pipeline not read", Detail: "What " + name + " passes is not applied: " + u.Reason + "."}
}
