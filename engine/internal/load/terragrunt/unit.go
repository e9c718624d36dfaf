// Package terragrunt reads a Terragrunt unit: its inputs as layers, and the folder
// that Terraform would run in. It runs no command and writes no file.
//
// A unit does not depend on the layers, so it is evaluated once, while loading.
// Its names and functions become links, through which a trace goes on.
package terragrunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
)

// FileNames are those of the file that makes a folder a unit, in the order in which Terragrunt looks for them.
var FileNames = []string{nativeFile + ".json", nativeFile}

// IsUnitFile reports whether a file of a name makes its folder a unit.
func IsUnitFile(name string) bool { return slices.Contains(FileNames, name) }

const (
	nativeFile = "terragrunt.hcl"
	stackFile  = "terragrunt.stack.hcl"
	valuesFile = "terragrunt.values.hcl"
)

// command is the Terraform command that a unit is read for.
const command = "plan"

// ErrStack is returned for a folder that has only a stack file.
var ErrStack = errors.New("this folder holds a Terragrunt stack")

// Options is what a unit can see.
type Options struct {
	// Files names files from the unit's folder.
	Files files.Reader
	Env   map[string]string
	// PassedEnv, if set, gives an environment variable that a pipeline sets, or nil.
	PassedEnv func(name string) *link.Term
	// MaskEnv marks what get_env reads, and HideEnv leaves it unknown.
	MaskEnv, HideEnv bool
	// OneOfMany is set if the unit is read as terragrunt run --all would.
	OneOfMany bool
	// NoMocks leaves unknown the outputs that a dependency's state would give.
	NoMocks bool
	// Linked holds the units that dependency blocks name, by label. Cycle, if set, is the folders of a circle that they lead into.
	Linked map[string]*link.Root
	Cycle  []string
	// Features holds NAME=VALUE pairs.
	Features    []string
	Assumptions []*supplied.Assumption
	// SecretRanges, if set, picks the literals to read as unknown secrets.
	SecretRanges func(hcl.Range) bool
}

// Unit is a terragrunt.hcl and the files that it includes and reads.
type Unit struct {
	Options
	Diags hcl.Diagnostics
	// ReadsEnv is set if get_env has found a variable.
	ReadsEnv bool
	// Assumed holds the assumptions that it has used.
	Assumed []*supplied.Assumption
	// Parsed lists the Terragrunt files that it has read.
	Parsed []string
	// Generated holds the files that it generates, by name.
	Generated    map[string]link.Generated
	Dependencies []Dependency

	run  *expr.Run
	main *file
	// read holds what read_terragrunt_config and read_tfvars_file have opened.
	read    map[readKey]*name
	remotes []*config.Remote
	// namesRead holds the labels of the dependencies that expressions name.
	namesRead map[string]bool
	// pieces holds those of each generated file.
	pieces map[string][]link.Piece
	// unsupplied lists the addresses of the calls that have given an unknown so far.
	unsupplied []string
	// evaluating lists the names whose values are being worked out, the innermost last.
	evaluating                []*name
	hasSecret, hasSyntaxError bool
	// sealed is set between the steps of loading and after the last. Links are then
	// resolved from many goroutines, so nothing may change.
	sealed bool
}

// fileIn gives the name of the unit's file in a folder, or nothing if it has none.
func fileIn(reader files.Reader, dir string) string {
	if i := slices.IndexFunc(FileNames, func(name string) bool { return isFile(reader, path.Join(dir, name)) }); i >= 0 {
		return path.Join(dir, FileNames[i])
	}
	return ""
}

// IsIn reports whether a folder has a unit's file.
func IsIn(folder files.Reader) bool { return fileIn(folder, ".") != "" }

var moduleFile = lazy.Pattern(`^[^.].*\.(tf|tofu)(\.json)?$`)

// HasModule reports whether a folder has configuration files of its own.
func HasModule(folder files.Reader) bool { return len(moduleFiles(folder)) > 0 }

func moduleFiles(folder files.Reader) []fs.DirEntry {
	entries, _ := folder.ReadDir(".") // what cannot be listed has none
	return slices.DeleteFunc(slices.Clone(entries), func(entry fs.DirEntry) bool { return !moduleFile().MatchString(entry.Name()) })
}

func isFile(reader files.Reader, name string) bool {
	info, err := reader.Stat(name)
	return err == nil && !info.IsDir()
}

// CheckStack says what to do about a folder that has a stack file, and gives nil for any other.
func CheckStack(folder files.Reader) error {
	if !isFile(folder, stackFile) {
		return nil
	}
	if _, err := folder.Stat(".terragrunt-stack"); err == nil {
		return fmt.Errorf("%w: open one of its units, in .terragrunt-stack", ErrStack)
	}
	return fmt.Errorf("%w that has not been generated: run `terragrunt stack generate`, then open a unit in .terragrunt-stack", ErrStack)
}

// Open reads a unit's file and those that it includes. What is wrong inside them is among the Diags.
func Open(options Options) (*Unit, error) {
	own := cmp.Or(fileIn(options.Files, "."), nativeFile)
	if _, err := options.Files.ReadFile(own); err != nil {
		return nil, err
	}
	u := &Unit{Options: options, read: map[readKey]*name{}, Generated: map[string]link.Generated{}, pieces: map[string][]link.Piece{}}
	u.run, u.namesRead = expr.NewRun(expr.NewLibrary(options.Files, false)), map[string]bool{}
	return u, u.do(func() { u.main = u.open(u.Files.Abs(own), nil) })
}

// flag gives the environment variable for one of Terragrunt's flags, which it also reads by an older name.
func (u *Unit) flag(name, older string) string { return cmp.Or(u.Env[name], u.Env[older]) }

// RunsTofu reports whether the unit or the environment chooses OpenTofu.
func (u *Unit) RunsTofu() (tofu bool, err error) {
	err = u.do(func() {
		program := cmp.Or(u.flag("TG_TF_PATH", "TERRAGRUNT_TFPATH"), start(u.value(u.main.config.members["terraform_binary"])))
		tofu = strings.Contains(path.Base(program), "tofu")
	})
	return tofu, err
}

// do runs one step of loading. It fails only past a limit.
func (u *Unit) do(step func()) error {
	u.sealed = false
	defer func() { u.sealed = true }()
	return u.run.Do(context.Background(), step)
}

func (u *Unit) errorf(at hcl.Range, summary, detail string, args ...any) {
	u.report(syntax.Errorf(at, summary, detail, args...))
}

func (u *Unit) notef(at hcl.Range, summary, detail string, args ...any) {
	u.report(syntax.Notef(at, summary, detail, args...))
}

// report keeps diagnostics without their scopes, which belong to the unit's own run.
func (u *Unit) report(diags ...*hcl.Diagnostic) {
	for _, diag := range diags {
		kept := &hcl.Diagnostic{Severity: diag.Severity, Summary: diag.Summary, Detail: diag.Detail, Subject: diag.Subject}
		if _, isMiss := diag.Extra.(expr.Miss); u.hasSecret && diag.Expression != nil && !isMiss {
			kept.Detail = "The detail is hidden, since it may quote a secret."
		}
		if !u.sealed && !slices.ContainsFunc(u.Diags, func(d *hcl.Diagnostic) bool { return d.Error() == kept.Error() }) {
			u.Diags = append(u.Diags, kept)
		}
	}
}
