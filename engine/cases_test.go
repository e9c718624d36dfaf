package engine_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/engine/internal/casetest"
	"github.com/tfpeel/tfpeel/model"
)

func eachCase(t *testing.T, check func(*testing.T, *casetest.Case)) {
	t.Helper()
	cases, err := casetest.All(os.DirFS("testdata/cases"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { check(t, c) })
	}
}

func evaluateCase(t *testing.T, c *casetest.Case) *engine.Snapshot {
	t.Helper()
	options := engine.Options{Dir: c.Root, Home: "home", Env: c.Env, Tofu: c.Tofu, ShowSensitive: true}
	options.State, options.Schema = c.Flags["state"], c.Flags["schema"]
	for _, input := range c.Inputs {
		options.Inputs = append(options.Inputs, engine.Input(input))
	}
	project, err := engine.Open(c.FS, options).Load(engine.AsTyped)
	if err != nil {
		t.Fatal(err)
	}
	return last(t, project)
}

func TestRecordedCases(t *testing.T) {
	eachCase(t, func(t *testing.T, c *casetest.Case) {
		s := evaluateCase(t, c)
		checkErrors(t, c, s)
		if c.Want != nil && len(c.Want.Errors) == 0 {
			checkValues(t, c.Want, s)
		}
		for _, line := range c.Lines("why") {
			checkWhy(t, c, s, line)
		}
		checkFindings(t, c, s)
		checkDisks(t, c, s)
	})
}

func checkErrors(t *testing.T, c *casetest.Case, s *engine.Snapshot) {
	got := errorsOf(s)
	if c.Want == nil || len(c.Want.Errors) == 0 {
		if len(got) > 0 {
			t.Fatalf("false errors: %v", got)
		}
		return
	}
	for _, want := range c.Want.Errors {
		if !slices.ContainsFunc(got, func(d model.Diagnostic) bool {
			same := strings.EqualFold(d.Summary, want.Summary) || strings.HasPrefix(d.Summary, "Cycle") && strings.HasPrefix(want.Summary, "Cycle")
			return same && (want.File == "" || d.Place.File == want.File && d.Place.Start.Line == want.Line)
		}) {
			t.Errorf("want the error %v, got %v", want, got)
		}
	}
}

// planned gives a value as want.json has it.
func planned(t *testing.T, v model.Value) (tree any) {
	switch v.Kind() {
	case model.KindUnknown:
		return "(known after apply)"
	case model.KindList:
		list := []any{}
		for child := range v.Children() {
			list = append(list, planned(t, child.Value))
		}
		return list
	case model.KindMap:
		object := map[string]any{}
		for child := range v.Children() {
			object[child.Key] = planned(t, child.Value)
		}
		return object
	}
	if err := json.Unmarshal(v.AppendJSON(nil), &tree); err != nil {
		t.Fatal(err)
	}
	return tree
}

// onlyWanted drops what a case does not record of a provider's resource.
func onlyWanted(got, want any) any {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			kept := map[string]any{}
			for key := range want {
				kept[key] = onlyWanted(got[key], want[key])
			}
			return kept
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range got {
				got[i] = onlyWanted(got[i], want[i])
			}
		}
	}
	return got
}

func sensitivePaths(v model.Value, path string) (paths []string) {
	if v.Sensitive() {
		return []string{path}
	}
	for child := range v.Children() {
		key := child.Key
		if v.Kind() == model.KindMap {
			key = fmt.Sprintf("%q", key)
		}
		paths = append(paths, sensitivePaths(child.Value, path+"["+key+"]")...)
	}
	return paths
}

func checkValues(t *testing.T, want *casetest.Want, s *engine.Snapshot) {
	got := casetest.Want{Instances: map[string]map[string]any{}, Outputs: map[string]any{}, Sensitive: []string{}}
	for _, block := range s.Root.Blocks {
		if block.Kind == model.BlockOutput {
			got.Outputs[block.Name] = planned(t, block.Value)
		}
	}
	for block := range s.Root.All() {
		for _, instance := range block.Instances {
			if block.Kind != model.BlockResource {
				break
			}
			values, _ := planned(t, instance.Value).(map[string]any)
			maps.DeleteFunc(values, func(_ string, v any) bool { return v == nil })
			if block.Type != "terraform_data" {
				values, _ = onlyWanted(values, want.Instances[instance.Address]).(map[string]any)
			}
			got.Instances[instance.Address] = values
			for child := range instance.Value.Children() {
				if block.Type == "terraform_data" && child.Key == "input" {
					got.Sensitive = append(got.Sensitive, sensitivePaths(child.Value, instance.Address+`["input"]`)...)
				}
			}
		}
	}
	slices.Sort(got.Sensitive)
	if diff := cmp.Diff(*want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

var clause = regexp.MustCompile(` (from|over|by)((?: @[\w-]+)+)`)

func checkWhy(t *testing.T, c *casetest.Case, s *engine.Snapshot, line string) {
	address := clause.ReplaceAllString(line, "")
	want := map[string][]string{}
	for _, match := range clause.FindAllStringSubmatch(line, -1) {
		for mark := range strings.FieldsSeq(match[2]) {
			want[match[1]] = append(want[match[1]], c.Marks[mark])
		}
	}
	leaf := why(t, s, address)
	marked := slices.Collect(maps.Values(c.Marks))
	origins := slices.DeleteFunc(places(leaf.Origins), func(place string) bool {
		return !slices.Contains(marked, place) && !strings.Contains(place, ".tfvars") && !strings.Contains(place, ".hcl:")
	})
	if slices.Sort(want["from"]); !slices.Equal(origins, slices.Compact(want["from"])) {
		t.Errorf("%s comes from %v, want %v", address, origins, want["from"])
	}
	for word, got := range map[string][]string{"over": places(leaf.Overridden), "by": places(leaf.SelectedBy)} {
		for _, place := range want[word] {
			if !slices.Contains(got, place) {
				t.Errorf("%s: %q lacks %s: %v", address, word, place, got)
			}
		}
	}
	for _, place := range places(leaf.Overridden) {
		if slices.Contains(want["from"], place) && !slices.Contains(want["over"], place) {
			t.Errorf("%s: the winner %s is listed as overridden", address, place)
		}
	}
}

func checkFindings(t *testing.T, c *casetest.Case, s *engine.Snapshot) {
	lines := c.Lines("finding")
	if len(lines) == 0 {
		return
	}
	found, err := s.Findings(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wanted := map[string]bool{}
	for _, line := range lines {
		words := strings.Fields(line)
		wanted[words[0]] = true
		if words[0] != "none" && !slices.ContainsFunc(found, func(d model.Diagnostic) bool {
			return d.Code == words[0] && (len(words) == 1 || slices.ContainsFunc(words[1:], func(mark string) bool { return c.Marks[mark] == d.Place.String() }))
		}) {
			t.Errorf("want the finding %s, got %v", line, found)
		}
	}
	for _, d := range found {
		if !wanted[d.Code] {
			t.Errorf("false finding %s at %s", d.Code, d.Place)
		}
	}
}

func checkDisks(t *testing.T, c *casetest.Case, s *engine.Snapshot) {
	want := c.Lines("disk")
	if len(want) == 0 {
		return
	}
	disks, err := s.Disks(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, machine := range disks.Machines {
		for _, disk := range machine.Disks {
			if disk.Address != "" {
				got = append(got, fmt.Sprintf("%s %s %s", machine.Address, disk.Address, disk.Link))
			}
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("disks, -want +got:\n%s", diff)
	}
}

var quotedString = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)

// Each string in a tfvars file is tagged in turn. Wherever the tag then shows,
// that line must be among the origins.
func TestTaggedTextCitesItsLine(t *testing.T) {
	const tag = "zqz"
	eachCase(t, func(t *testing.T, c *casetest.Case) {
		for path, file := range c.FS {
			original := string(file.Data)
			name, _ := filepath.Rel(c.Root, path) // both are relative
			if !strings.HasSuffix(path, ".tfvars") {
				continue
			}
			for _, at := range quotedString.FindAllStringIndex(original, -1) {
				file.Data = []byte(original[:at[1]-1] + tag + original[at[1]-1:])
				place := fmt.Sprintf("%s:%d", name, strings.Count(original[:at[0]], "\n")+1)
				s := evaluateCase(t, c)
				for address, leaf := range allLeaves(s) {
					if leaf.Kind() == model.KindString && strings.Contains(strings.ToLower(leaf.Content()), tag) && !slices.Contains(places(why(t, s, address).Origins), place) {
						t.Errorf("text added at %s reaches %s, whose origins lack that line", place, address)
					}
				}
			}
			file.Data = []byte(original)
		}
	})
}

func TestEveryLeafHasAnExplanation(t *testing.T) {
	eachCase(t, func(t *testing.T, c *casetest.Case) {
		s := evaluateCase(t, c)
		for address, leaf := range allLeaves(s) {
			p := why(t, s, address)
			waits := slices.ContainsFunc(p.Origins, func(o model.Origin) bool { return o.Kind == model.FromUnknown })
			switch {
			case !p.Value.Equal(leaf):
				t.Errorf("%s is %s, and why gives %s", address, leaf, p.Value)
			case leaf.Kind() == model.KindUnknown && !waits:
				t.Errorf("%s is unknown, and does not say what it waits for", address)
			case len(p.Steps) == 0:
				t.Errorf("%s has no steps", address)
			}
		}
	})
}
