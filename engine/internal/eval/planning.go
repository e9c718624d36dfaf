package eval

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// ReadAtApply reports whether the cell is a data source that a plan surely does not read,
// since it waits for a resource that is yet to be created.
func (c *Cell) ReadAtApply() bool { return c.referenced != nil && c.referenced.readAtApply }

// waitsFor looks for a managed instance in a data source's depends_on, in that of each call around
// it, and in the resources that its arguments name directly.
func (c *Cell) waitsFor(is func(*Instance) bool) bool {
	for _, ref := range expr.OuterRefs(c.Body) {
		if target := c.Module.Target(ref); target != nil && target.Kind == model.BlockResource && c.Module.Cells[target.Index].anyResource(is) {
			return true
		}
	}
	for waiter := c; ; waiter = waiter.Module.Instance.Cell {
		for _, ref := range waiter.DependsOn {
			if target := waiter.Module.Target(ref); target != nil && waiter.Module.Cells[target.Index].anyResource(is) {
				return true
			}
		}
		if waiter.Module.Instance == nil {
			return false
		}
	}
}

// isNew reports whether a plan surely creates an object for a managed instance.
func (i *Instance) isNew() bool {
	return i.fate == replaced || i.fate == notStored && !i.Cell.imported()
}

// anyResource tests the instances of a resource, or of those inside a call.
func (c *Cell) anyResource(is func(*Instance) bool) bool {
	if c.Kind != model.BlockResource && c.Kind != model.BlockModule {
		return false
	}
	c.force()
	return slices.ContainsFunc(c.Instances, func(i *Instance) bool {
		if i.Child == nil {
			return c.Kind == model.BlockResource && is(i)
		}
		for n := range i.Child.Cells {
			if i.Child.Cells[n].anyResource(is) {
				return true
			}
		}
		return false
	})
}

// imported reports whether an import block names any instance of the resource.
func (c *Cell) imported() bool {
	return slices.ContainsFunc(c.Module.Result.Config.Root.Imports, func(block *config.Import) bool {
		end, ok := config.EndpointOf(block.To)
		return ok && end.Key == c.Key && strings.Join(end.Calls, ".") == c.Module.Tree.Path
	})
}

// writesFiles lists the data sources that may write a file whose name they give.
var writesFiles = []string{"archive_file", "external"}

// unwrittenTaint describes the attributes that a resource of any mode leaves out.
func (c *Cell) unwrittenTaint() expr.Taint {
	switch {
	case c.ReadAtApply(), c.Kind == model.BlockResource && !c.imported():
		return expr.AfterApply | c.referenced.suppliedTaint
	case c.Kind == model.BlockData && slices.Contains(writesFiles, c.Type):
		return expr.Offline | expr.Generated | c.referenced.suppliedTaint
	}
	return expr.Offline | c.referenced.suppliedTaint
}

// planMayKnow reports whether a plan may have an attribute that only the provider can set.
func (i *Instance) planMayKnow(name string) bool {
	c := i.Cell
	if c.Kind != model.BlockResource {
		return !c.ReadAtApply()
	}
	if c.imported() || i.MayBeReplaced() || c.Type == "google_service_account" && (name == "email" || name == "member") {
		return true
	}
	// A computed flag, such as a certificate's ready_for_renewal, often starts out false.
	block := c.Layout.Schema
	return block != nil && block.Attributes[name] != nil && block.Attributes[name].Type == cty.Bool
}

// computeServiceAccount gives the names that the google provider sets while planning.
// It leaves them out for a project in a domain or in another universe, whose id has a colon.
func computeServiceAccount(_ *Instance, attrs map[string]cty.Value) {
	var parts []string
	for _, name := range []string{"account_id", "project"} {
		part, _ := attrs[name].Unmark()
		if !ctyval.IsPresent(part) || part.Type() != cty.String || !part.IsKnown() || part.IsNull() || strings.Contains(part.AsString(), ":") {
			return
		}
		parts = append(parts, part.AsString())
	}
	email := strings.Join(parts, "@") + ".iam.gserviceaccount.com"
	for name, text := range map[string]string{"email": email, "member": "serviceAccount:" + email} {
		attrs[name] = cty.StringVal(text).WithSameMarks(attrs["account_id"], attrs["project"])
	}
}
