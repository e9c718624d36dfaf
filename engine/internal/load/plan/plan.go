// Package plan reads the output of "show -json" for a saved plan.
package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/model"
)

// Plan is a real plan.
type Plan struct {
	Variables map[string]cty.Value
	// After holds each instance's attributes as they will be, and the results of the data sources, by address.
	After   map[string]cty.Value
	Changes []Change
	// Partial is set if the plan leaves instances out on purpose, as with -target, or because it failed.
	Partial bool
}

// Change is what a plan does to one instance.
type Change struct {
	Address, From string
	Action        model.Action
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
	Changes       []struct {
		Address, Deposed string
		From             string `json:"previous_address"`
		Reason           string `json:"action_reason"`
		Change           struct {
			Actions         []string
			Before, After   any
			AfterUnknown    any     `json:"after_unknown"`
			BeforeSensitive any     `json:"before_sensitive"`
			AfterSensitive  any     `json:"after_sensitive"`
			ReplacePaths    [][]any `json:"replace_paths"`
		}
	} `json:"resource_changes"`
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
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(src, []byte("\ufeff"))))
	decoder.UseNumber()
	if err := decoder.Decode(&file); err != nil || file.FormatVersion == "" || file.PlannedValues == nil {
		return nil, errors.New("not the JSON of a plan, in UTF-8" + advice)
	}
	prior, err := supplied.ParseState(src)
	if err != nil {
		return nil, err
	}
	p := &Plan{Variables: map[string]cty.Value{}, After: prior, Partial: file.Errored || file.Complete != nil && !*file.Complete}
	for name, variable := range file.Variables {
		p.Variables[name] = supplied.FromJSON(variable.Value, nil, nil)
	}
	for _, resource := range file.Changes {
		if resource.Deposed != "" {
			continue
		}
		words := strings.Join(resource.Change.Actions, " ")
		change := Change{
			Address: resource.Address, From: resource.From, Action: model.Action(words), Reason: resource.Reason,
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
		if delete(p.After, change.Address); !change.After.IsNull() {
			p.After[change.Address] = change.After
		}
		p.Changes = append(p.Changes, change)
	}
	return p, nil
}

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
