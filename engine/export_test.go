package engine_test

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine"
)

// exportDiffers names what only one of the export and the recorded plan knows. All else must be the same.
var exportDiffers = map[string]string{
	"aws":    "description ipv6_cidr_blocks prefix_list_ids security_groups self tags tags_all",
	"google": "effective_labels terraform_labels",
}

func TestExportIsTerraformsFirstPlan(t *testing.T) {
	for name, differs := range exportDiffers {
		t.Run(name, func(t *testing.T) {
			module, recorded, _ := strings.Cut(string(must(os.ReadFile("testdata/export/"+name+".txtar"))(t)), "-- plan.json --\n")
			exported := must(last(t, open(t, module, engine.Options{ShowSensitive: true})).Export(t.Context()))(t)
			want, got := readPlan(t, []byte(recorded)), readPlan(t, must(json.Marshal(exported))(t))
			if !*got.Complete {
				t.Errorf("the plan lacks %v", exported.Missing)
			}
			var onlyOneKnows []string
			for _, change := range want.ResourceChanges {
				at := slices.IndexFunc(got.ResourceChanges, func(c *tfjson.ResourceChange) bool { return c.Address == change.Address })
				if at < 0 {
					t.Fatalf("the plan lacks %s", change.Address)
				}
				onlyOneKnows = append(onlyOneKnows, compareChange(t, change.Address, "", sideOf(change.Change), sideOf(got.ResourceChanges[at].Change))...)
			}
			if names := strings.Join(slices.Compact(slices.Sorted(slices.Values(onlyOneKnows))), " "); names != differs {
				t.Errorf("only one of the two knows %q, want %q", names, differs)
			}
			for _, plan := range []*tfjson.Plan{want, got} {
				takeResourceValues(t, plan, plan.PlannedValues.RootModule)
			}
			if diff := cmp.Diff(want, got, cmp.Comparer(cty.Type.Equals), cmpopts.IgnoreUnexported(tfjson.Plan{}),
				cmpopts.SortSlices(func(a, b *tfjson.ResourceChange) bool { return a.Address < b.Address }),
				ignoreFields("TerraformVersion", "Applyable", "SchemaVersion", "ActionReason", "AfterIdentity", "IdentitySchemaVersion", "IdentityValues", "SensitiveValues"),
			); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func readPlan(t *testing.T, text []byte) *tfjson.Plan {
	t.Helper()
	var plan tfjson.Plan
	if err := json.Unmarshal(text, &plan); err != nil {
		t.Fatal(err)
	}
	return &plan
}

func ignoreFields(names ...string) cmp.Option {
	return cmp.FilterPath(func(path cmp.Path) bool {
		field, ok := path.Last().(cmp.StructField)
		return ok && slices.Contains(names, field.Name())
	}, cmp.Ignore())
}

// takeResourceValues checks that each resource's planned values are those of its change, and removes both.
func takeResourceValues(t *testing.T, plan *tfjson.Plan, module *tfjson.StateModule) {
	t.Helper()
	for _, r := range module.Resources {
		change := plan.ResourceChanges[slices.IndexFunc(plan.ResourceChanges, func(c *tfjson.ResourceChange) bool { return c.Address == r.Address })].Change
		if diff := cmp.Diff(change.After, any(r.AttributeValues)); diff != "" {
			t.Errorf("%s: %s", r.Address, diff)
		}
		r.AttributeValues, change.After, change.AfterUnknown, change.AfterSensitive = nil, nil, nil, nil
	}
	for _, child := range module.ChildModules {
		takeResourceValues(t, plan, child)
	}
}

// planSide is the same part of a change's after, after_unknown and after_sensitive.
type planSide struct{ value, unknown, sensitive any }

func sideOf(c *tfjson.Change) planSide { return planSide{c.After, c.AfterUnknown, c.AfterSensitive} }

func (s planSide) parts() map[string]planSide {
	value, unknown, sensitive, all := membersOf(s.value), membersOf(s.unknown), membersOf(s.sensitive), map[string]planSide{}
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(value)), maps.Keys(unknown)) {
		all[key] = planSide{value[key], unknown[key], sensitive[key]}
	}
	return all
}

func membersOf(tree any) map[string]any {
	members, isObject := tree.(map[string]any)
	if list, _ := tree.([]any); !isObject {
		members = map[string]any{}
		for i, element := range list {
			members[strconv.Itoa(i)] = element
		}
	}
	return members
}

// compareChange gives the names that one side knows and the other does not, and fails for any other difference.
func compareChange(t *testing.T, path, name string, want, got planSide) (onlyOneKnows []string) {
	t.Helper()
	wantParts, gotParts := want.parts(), got.parts()
	switch {
	case (want.unknown == true) != (got.unknown == true):
		return []string{name}
	case len(wantParts) > 0 && len(wantParts) == len(gotParts):
		for key, part := range wantParts {
			if _, found := gotParts[key]; !found {
				t.Errorf("%s lacks %s", path, key)
			}
			onlyOneKnows = append(onlyOneKnows, compareChange(t, path+"."+key, key, part, gotParts[key])...)
		}
	case !reflect.DeepEqual(decoded(want), decoded(got)):
		t.Errorf("%s is %v, want %v", path, got, want)
	}
	return onlyOneKnows
}

// decoded opens a policy, which the provider writes again with other spacing.
func decoded(s planSide) planSide {
	if text, _ := s.value.(string); strings.HasPrefix(text, "{") {
		_ = json.Unmarshal([]byte(text), &s.value) // other text stays as it is
	}
	return s
}
