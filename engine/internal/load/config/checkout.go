package config

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

var submodulePath = lazy.Pattern(`(?mi)^\s*path\s*=\s*"?(.*?)/?"?\s*$`)

// FindCheckout gives the other repository that a module's folder lies in, if that is not on the disk: an
// empty submodule, or a missing folder outside the root module's repository. Otherwise it gives the zero value.
func FindCheckout(reader files.Reader, dir string) model.Checkout {
	isEmpty := func(folder string) bool {
		entries, _ := reader.ReadDir(folder) // one that is not there is empty too
		return len(entries) == 0
	}
	exists := func(name string) bool {
		_, err := reader.Stat(name)
		return err == nil
	}
	if !isEmpty(dir) {
		return model.Checkout{}
	}
	top, wanted := path.Join("/", reader.Path(".")), path.Join("/", reader.Path(dir))
	for !exists(path.Join(top, ".gitmodules")) && !exists(path.Join(top, ".git")) {
		if top == "/" {
			return model.Checkout{}
		}
		top = path.Dir(top)
	}
	fromTop := files.Relative(top, wanted)
	// It is read as state is, which is never shown, since a URL may hold a token.
	listed, _ := reader.ForState().ReadFile(path.Join(top, ".gitmodules")) // most repositories have none
	for _, match := range submodulePath().FindAllStringSubmatch(string(listed), -1) {
		if name := match[1]; strings.HasPrefix(fromTop+"/", name+"/") && isEmpty(path.Join(top, name)) {
			return model.Checkout{
				Dir: name, Reason: "the git submodule " + name + " is not checked out",
				Command: "git submodule update --init -- " + model.ShellWord(name),
			}
		}
	}
	// For ../platform/modules/vpc, the checkout is ../platform.
	sibling := fromTop
	for parent := sibling; strings.HasPrefix(parent, "../") && !exists(path.Join(top, parent)); parent = path.Dir(parent) {
		sibling = parent
	}
	if !strings.HasPrefix(sibling, "../") || exists(path.Join(top, sibling)) || isInCheckout(path.Join(top, sibling), top, exists) {
		return model.Checkout{}
	}
	return model.Checkout{
		Dir: sibling, Reason: sibling + " is outside this repository, and is not checked out",
		Command: "git clone URL " + model.ShellWord(sibling),
	}
}

// isInCheckout reports whether a missing folder is in another repository that is there, and so is only misspelled.
func isInCheckout(folder, top string, exists func(string) bool) bool {
	for ; folder != "/" && !strings.HasPrefix(top+"/", folder+"/"); folder = path.Dir(folder) {
		if exists(path.Join(folder, ".git")) {
			return true
		}
	}
	return false
}

// lacksCheckout notes a call whose folder is in a missing checkout. Each checkout is reported once, at the first call.
func (l *loader) lacksCheckout(tree *Tree, dir string) bool {
	checkout := FindCheckout(l.Files, dir)
	if checkout.Dir == "" {
		return false
	}
	isNew := true
	for _, known := range l.config.Checkouts {
		isNew = isNew && known != checkout
	}
	if isNew {
		l.report(CheckoutError(checkout, tree.Call.SourceRange))
	}
	l.config.Checkouts[Site{Tree: tree.Parent, Decl: tree.Call}] = checkout
	return true
}

// CheckoutError reports a missing checkout at a source that leads into it.
func CheckoutError(checkout model.Checkout, at hcl.Range) *hcl.Diagnostic {
	return syntax.Errorf(at, model.MissingCheckout, "The module cannot be read: %s. At the top of the repository, run: %s", checkout.Reason, checkout.Command)
}
