// Package plan reads the output of "show -json" for a saved plan.
package plan

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/model"
)

// Plan is a real plan.
type Plan struct {
	Variables map[string]cty.Value
	// After holds each instance's attributes as they will be, and the results of the data sources, by address.
	After   supplied.State
	Changes []Change
	// Partial is set if the plan leaves instances out on purpose, as with -target or -refresh-only, or because it failed.
	Partial bool
	// Errored is set if planning failed, so that the plan cannot be applied.
	Errored bool
	// Time is when it was made. It is zero if the plan does not say.
	Time time.Time
}

// Change is what a plan does to one instance.
type Change struct {
	Address, From string
	Action        model.Action
	// Deposed is the key of an object that a failed replacement left beside the instance's own.
	Deposed string
	// Importing is set if the object is imported first. IsData is set for a data source.
	Importing, IsData bool
	// Reason is the plan's own word for why, as in delete_because_each_key.
	Reason        string
	Before, After cty.Value
	ReplacePaths  []address.Path
}

// planFile holds values of any shape, which are read as generic JSON.
type planFile struct {
	FormatVersion string `json:"format_version"`
	Variables     map[string]struct{ Value any }
	PlannedValues *struct{} `json:"planned_values"`
	Complete      *bool
	Errored       bool
	Timestamp     string
	Configuration struct {
		Root struct{ Resources []configuredBlock } `json:"root_module"`
	}
	Changes []struct {
		Address, Deposed, Mode string
		From                   string `json:"previous_address"`
		Reason                 string `json:"action_reason"`
		Change                 struct {
			Actions         []string
			Importing       *struct{}
			Before, After   any
			AfterUnknown    any     `json:"after_unknown"`
			BeforeSensitive any     `json:"before_sensitive"`
			AfterSensitive  any     `json:"after_sensitive"`
			ReplacePaths    [][]any `json:"replace_paths"`
		}
	} `json:"resource_changes"`
}

type configuredBlock struct {
	Address, Mode string
	Count         *struct{} `json:"count_expression"`
	ForEach       *struct{} `json:"for_each_expression"`
}

var actions = map[string]model.Action{
	"delete": model.ActionDestroy, "delete create": model.ActionReplace, "create delete": model.ActionReplace,
	"forget create": model.ActionReplace, "create forget": model.ActionReplace,
}

// Parse reads a plan.
func Parse(src []byte) (*Plan, error) {
	const advice = `; make one with "terraform show -json PLANFILE > plan.json"`
	if bytes.HasPrefix(src, []byte("PK")) {
		return nil, errors.New("this is the binary plan, and not its JSON" + advice)
	}
	var file planFile
	decodeErr := supplied.DecodeJSON(src, &file)
	prior, err := supplied.ParseState(src)
	switch {
	case err != nil && file.FormatVersion != "":
		return nil, err
	case decodeErr != nil || file.FormatVersion == "" || file.PlannedValues == nil:
		return nil, errors.New("not the JSON of a plan" + advice)
	}
	p := &Plan{Variables: map[string]cty.Value{}, After: prior, Partial: file.isPartial(prior), Errored: file.Errored}
	p.Time, _ = time.Parse(time.RFC3339, file.Timestamp) // releases before plantimestamp have none
	for name, variable := range file.Variables {
		p.Variables[name] = supplied.FromJSON(variable.Value, nil, nil)
	}
	for _, resource := range file.Changes {
		words := strings.Join(resource.Change.Actions, " ")
		change := Change{
			Address: resource.Address, From: resource.From, Action: model.Action(words), Reason: resource.Reason,
			Deposed: resource.Deposed, Importing: resource.Change.Importing != nil, IsData: resource.Mode == "data",
			Before: supplied.FromJSON(resource.Change.Before, nil, resource.Change.BeforeSensitive),
			After:  supplied.FromJSON(resource.Change.After, resource.Change.AfterUnknown, resource.Change.AfterSensitive),
		}
		if action, ok := actions[words]; ok {
			change.Action = action
		} else if change.Action == model.ActionNone && change.From != "" {
			change.Action = model.ActionMove
		}
		for _, steps := range resource.Change.ReplacePaths {
			change.ReplacePaths = append(change.ReplacePaths, pathOf(steps))
		}
		if p.Changes = append(p.Changes, change); change.Deposed != "" {
			continue
		}
		if delete(p.After, change.Address); !change.After.IsNull() {
			p.After[change.Address] = supplied.Object{Value: change.After, LacksTypes: true}
		}
	}
	return p, nil
}

// isPartial goes by what is missing too, since a plan does not record -refresh-only or -destroy, and OpenTofu's not
// -target. A whole plan has an entry for each resource that exists, and for each block that has one instance.
func (f *planFile) isPartial(prior supplied.State) bool {
	listed, onlyDestroys := map[string]bool{}, len(f.Changes) > 0
	for _, resource := range f.Changes {
		listed[resource.Address], listed[resource.From] = true, true
		onlyDestroys = onlyDestroys && slices.Equal(resource.Change.Actions, []string{"delete"}) && resource.Reason == "" && resource.Deposed == ""
	}
	for instance := range prior {
		if !listed[instance] && !dataAddress().MatchString(instance) {
			return true
		}
	}
	isLeftOut := func(b configuredBlock) bool {
		return b.Mode == "managed" && b.Count == nil && b.ForEach == nil && !listed[b.Address]
	}
	return f.Errored || f.Complete != nil && !*f.Complete || onlyDestroys || slices.ContainsFunc(f.Configuration.Root.Resources, isLeftOut)
}

var dataAddress = lazy.Pattern(`^(module\.[^.\[]+(\[(\d+|"(\\.|[^"\\])*")\])?\.)*data\.`)

// pathOf ends before a member of a set, which has no key.
func pathOf(steps []any) (path address.Path) {
	for _, step := range steps {
		switch key := supplied.FromJSON(step, nil, nil); key.Type() {
		case cty.String:
			path = append(path, address.Name(key.AsString(), cty.EmptyObject))
		case cty.Number:
			path = append(path, address.FromKey(key))
		default:
			return path
		}
	}
	return path
}
