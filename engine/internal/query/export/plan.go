// Package export gives an evaluation in the shape of "terraform show -json" for a first plan, in which nothing exists yet.
package export

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/unknowns"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// Plan is made to be encoded as JSON.
type Plan struct {
	FormatVersion    string            `json:"format_version"`
	TerraformVersion string            `json:"terraform_version"`
	Variables        map[string]object `json:"variables,omitempty"`
	PlannedValues    struct {
		Outputs    map[string]object `json:"outputs,omitempty"`
		RootModule module            `json:"root_module"`
	} `json:"planned_values"`
	ResourceChanges []resource        `json:"resource_changes,omitempty"`
	OutputChanges   map[string]change `json:"output_changes,omitempty"`
	Configuration   object            `json:"configuration,omitempty"`
	Complete        bool              `json:"complete"`
	Errored         bool              `json:"errored"`
	// Missing says what a real plan would have besides, as in "module.vpc: the module is not loaded".
	Missing []string `json:"-"`
}

// object is a JSON object whose keys, or which of them are there, depend on the configuration.
type object = map[string]any

type module struct {
	Address      string     `json:"address,omitempty"`
	Resources    []resource `json:"resources,omitempty"`
	ChildModules []module   `json:"child_modules,omitempty"`
}

// resource has Values and SensitiveValues among the planned values, and ModuleAddress and Change among the changes.
type resource struct {
	Address         string          `json:"address"`
	ModuleAddress   string          `json:"module_address,omitempty"`
	Mode            model.BlockKind `json:"mode"`
	Type            string          `json:"type"`
	Name            string          `json:"name"`
	Index           any             `json:"index,omitempty"`
	ProviderName    string          `json:"provider_name"`
	Values          any             `json:"values,omitempty"`
	SensitiveValues any             `json:"sensitive_values,omitempty"`
	Change          *change         `json:"change,omitempty"`
}

// change has no After for an unknown. AfterUnknown and AfterSensitive have its shape, with true at each part that is so.
type change struct {
	Actions         []string `json:"actions"`
	Before          any      `json:"before"`
	After           any      `json:"after,omitempty"`
	AfterUnknown    any      `json:"after_unknown"`
	BeforeSensitive bool     `json:"before_sensitive"`
	AfterSensitive  any      `json:"after_sensitive"`
}

// Failed gives the plan of a configuration that could not be evaluated at all.
func Failed(tofu bool) *Plan {
	_, release := config.Followed(tofu)
	return &Plan{FormatVersion: "1.2", TerraformVersion: release + ".0", Errored: true}
}

type exporter struct {
	*query.Query
	plan *Plan
	// providers holds the provider configurations that are declared or used, by their keys.
	providers map[string]object
}

// Of gives the plan. One with errors is never complete.
func Of(q *query.Query, hasErrors bool) *Plan {
	p := Failed(q.Result.Config.Tofu)
	p.Variables, p.OutputChanges, p.PlannedValues.Outputs = map[string]object{}, map[string]change{}, map[string]object{}
	e := exporter{q, p, map[string]object{}}
	for _, part := range unknowns.NotLoaded(q) {
		p.Missing = append(p.Missing, part.Address+": "+part.Reason)
	}
	p.PlannedValues.RootModule = e.module(q.Result.Root)
	p.Configuration = object{"root_module": e.configuration(q.Result.Config.Root), "provider_config": e.providers}
	slices.Sort(p.Missing)
	p.Errored, p.Complete = hasErrors, !hasErrors && len(p.Missing) == 0
	return p
}

func (e exporter) module(m *eval.Module) module {
	planned := module{Address: m.Address}
	for i := range m.Cells {
		cell := &m.Cells[i]
		switch cell.Kind {
		case model.BlockVariable, model.BlockOutput:
			if m.Instance == nil {
				e.rootValue(cell)
			}
		case model.BlockResource, model.BlockData, model.BlockModule:
			if cell.State != model.Evaluated {
				e.plan.Missing = append(e.plan.Missing, cell.Address()+": its instances are not known")
			}
		}
		for _, instance := range cell.Instances {
			// A data source that is read while planning is no part of the changes.
			isRead := cell.Kind == model.BlockData && (cell.ReadAtApply() || !instance.Written.IsWhollyKnown())
			if cell.Kind == model.BlockResource || isRead {
				planned.Resources = append(planned.Resources, e.resource(instance))
			} else if instance.Child != nil {
				planned.ChildModules = append(planned.ChildModules, e.module(instance.Child))
			}
		}
	}
	planned.ChildModules = slices.DeleteFunc(planned.ChildModules, func(m module) bool { return len(m.Resources)+len(m.ChildModules) == 0 })
	slices.SortFunc(planned.ChildModules, func(a, b module) int { return cmp.Compare(a.Address, b.Address) })
	slices.SortFunc(planned.Resources, func(a, b resource) int { return cmp.Compare(a.Address, b.Address) })
	return planned
}

// resource adds an instance's change to the plan, and gives its planned values.
func (e exporter) resource(instance *eval.Instance) resource {
	cell := instance.Cell
	attrs, waiting := instance.FirstPlan(e.Run)
	for _, path := range waiting {
		e.plan.Missing = append(e.plan.Missing, instance.Address+path.String()+": its blocks are not known")
	}
	c := e.changeTo(attrs)
	if c.Actions = []string{"create"}; cell.Kind == model.BlockData {
		c.Actions = []string{"read"}
	}
	r := resource{
		Address: instance.Address, Mode: cell.Kind, Type: cell.Type, Name: cell.Name,
		ProviderName: cell.Module.ProviderAddress(cell.ProviderRef.Name, e.Result.Config.Tofu),
	}
	if instance.Keyed() {
		r.Index = e.Show.Value(instance.Key)
	}
	changed := r
	changed.ModuleAddress, changed.Change = cell.Module.Address, &c
	e.plan.ResourceChanges = append(e.plan.ResourceChanges, changed)
	r.Values, r.SensitiveValues = c.After, c.AfterSensitive
	return r
}

// rootValue adds a variable or an output of the root module.
func (e exporter) rootValue(cell *eval.Cell) {
	value := cell.Value
	if cell.Kind == model.BlockVariable {
		if cell.Origin == eval.FromLayer && !e.Show.MasksAny(value) { // a plan has it as it was given, before its type is applied
			value, _ = secret.Mark(cell.Name, cell.Given)
		}
		if value.IsWhollyKnown() { // the format has no way to flag an unknown variable
			e.plan.Variables[cell.Name] = object{"value": e.changeTo(value).After}
		}
		return
	}
	c, output := e.changeTo(value), object{"sensitive": cell.Sensitive || e.Show.MasksAny(value)}
	if c.Actions, c.AfterSensitive = []string{"create"}, output["sensitive"]; value.IsNull() {
		c.Actions = []string{"no-op"}
	}
	if value.IsWhollyKnown() {
		c.AfterUnknown, output["value"] = false, c.After
		if ty, err := value.Type().MarshalJSON(); err == nil && !e.Show.MasksAny(value) { // a type has the keys of a secret
			output["type"] = json.RawMessage(ty)
		}
	}
	c.BeforeSensitive = cell.Sensitive
	e.plan.OutputChanges[cell.Name], e.plan.PlannedValues.Outputs[cell.Name] = c, output
}

// changeTo splits a value as Terraform does. An object leaves out what is unknown, and its flags leave out what
// is false; a list keeps null and false in their places.
func (e exporter) changeTo(v cty.Value) change {
	plain, shown := ctyval.Unmarked(v), e.Show.Value(v)
	c := change{After: shown, AfterUnknown: false, AfterSensitive: false}
	switch {
	case !plain.IsKnown() || open.Is(plain):
		c.After, c.AfterUnknown = nil, true
		if ctyval.IsMap(plain.Type()) {
			c.AfterSensitive = object{}
		} else if ctyval.IsListOrSet(plain.Type()) {
			c.AfterSensitive = []any{}
		}
	case plain.IsNull(): // which is no secret
		c.After = e.Show.Value(plain)
	case shown.Kind() == model.KindMap:
		after, unknown, sensitive := object{}, object{}, object{}
		for step, element := range address.Elements(plain) {
			part := e.changeTo(element)
			put(after, step.Name, part.After, nil)
			put(unknown, step.Name, part.AfterUnknown, false)
			put(sensitive, step.Name, part.AfterSensitive, false)
		}
		c.After, c.AfterUnknown, c.AfterSensitive = after, unknown, sensitive
	case shown.Kind() == model.KindList:
		after, unknown, sensitive := []any{}, []any{}, []any{}
		for _, element := range address.Elements(plain) {
			part := e.changeTo(element)
			after, unknown, sensitive = append(after, part.After), append(unknown, part.AfterUnknown), append(sensitive, part.AfterSensitive)
		}
		c.After, c.AfterUnknown, c.AfterSensitive = after, unknown, sensitive
	}
	if shown.Sensitive() {
		c.AfterSensitive = true
	}
	return c
}

// put sets a key, unless its value is the one that is left out.
func put(into object, key string, value, leftOut any) {
	if value != leftOut {
		into[key] = value
	}
}
