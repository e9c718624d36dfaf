package engine

import (
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/casetest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// Wherever a walk says that the value is still a copy, HCL must have produced
// that very value there.
func TestEveryStepExplainsTheValue(t *testing.T) {
	cases, err := casetest.All(os.DirFS("testdata/cases"))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, c := range cases {
		options := Options{Dir: c.Root, Env: c.Env, Tofu: c.Tofu, State: c.Flags["state"], Schema: c.Flags["schema"]}
		for _, input := range c.Inputs {
			options.Inputs = append(options.Inputs, Input(input))
		}
		project, err := Open(c.FS, options).Load(AsTyped)
		if err != nil {
			t.Fatal(err)
		}
		s, err := project.Last(t.Context())
		if err == nil {
			_, err = queryPoint(t.Context(), s, func(x *query.Query) int {
				x.EachResult(func(target query.Target) { checked += checkCopies(t, x, c.Name, target.AsWritten()) })
				return checked
			})
		}
		if err != nil {
			t.Fatal(c.Name, err)
		}
	}
	if checked < 3000 {
		t.Errorf("only %d steps were checked", checked)
	}
}

func checkCopies(t *testing.T, x *query.Query, name string, target query.Target) (checked int) {
	address.Leaves(target.Value, nil, func(path address.Path, leaf cty.Value) {
		leaf, _ = leaf.Unmark()
		if !leaf.IsKnown() || leaf.IsNull() || !leaf.Type().IsPrimitiveType() {
			return
		}
		x.TraceFunc(target)(path, trace.Query{Observe: func(v trace.Visit) bool {
			if v.Copied && len(v.Path.Parts()) == len(v.Path) {
				checked++
				if !convertsTo(v.Value, leaf) {
					t.Errorf("%s: %s%s is %#v, and a step on its way has %#v", name, target.Base(), path, leaf, v.Value)
				}
			}
			return true
		}})
	})
	return checked
}

// convertsTo allows for a value that went through any primitive type.
func convertsTo(from, to cty.Value) bool {
	from, _ = from.Unmark()
	for _, ty := range []cty.Type{cty.String, cty.Number, cty.Bool} {
		a, errA := convert.Convert(from, ty)
		b, errB := convert.Convert(to, ty)
		if errA == nil && errB == nil && a.RawEquals(b) {
			return true
		}
	}
	return false
}

func snapshotOf(t *testing.T, files map[string]string) *Snapshot {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[path.Join(casetest.Dir, name)] = &fstest.MapFile{Data: []byte(text)}
	}
	project, err := Open(tree, Options{Dir: casetest.Dir}).Load(AsTyped)
	if err != nil {
		t.Fatal(err)
	}
	s, err := project.Last(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWhyCitesLinesInJSONAndCSV(t *testing.T) {
	s := snapshotOf(t, map[string]string{
		"main.tf": `locals {
  json  = jsondecode(file("hosts.json"))
  names = keys(local.json)
  csv   = { for row in csvdecode(file("hosts.csv")) : row.name => row }
}`,
		"hosts.json": "{\n  \"db\": {},\n  \"web\": {\n    \"disks\": [\n      10,\n      20\n    ]\n  }\n}\n",
		"hosts.csv":  "name,size\r\ndb,1\r\nweb,2\r\n",
	})
	for address, want := range map[string]string{
		"local.json.web.disks[1]": "hosts.json:6",
		"local.names[1]":          "hosts.json:3",
		"local.csv.web.size":      "hosts.csv:3",
	} {
		why, err := s.Why(t.Context(), address)
		if err != nil || len(why) != 1 || len(why[0].Origins) != 1 || why[0].Origins[0].Place.String() != want {
			t.Errorf("%s: got %+v, %v, want %s", address, why, err, want)
		}
	}
}

func TestOperands(t *testing.T) {
	names := map[trace.Use]string{
		trace.Taken: "taken", trace.Chose: "chose", trace.Undecided: "undecided", trace.Failed: "failed",
		trace.Empty: "empty", trace.Unneeded: "unneeded", trace.Unreached: "unreached",
	}
	for src, want := range map[string]string{
		`try({}.a, 1, 2)`:           "failed taken unreached",
		`try({}.a, {}.b)`:           "taken taken",
		`coalesce(null, "", 1, 2)`:  "empty empty taken unneeded",
		`coalesce(uuid(), "a")`:     "taken unneeded",
		`coalescelist([], [1])`:     "empty taken",
		`lookup({ a = 1 }, "a", 2)`: "taken chose unneeded",
		`lookup({ a = 1 }, "b", 2)`: "empty chose taken",
		`lookup({}, null, 2)`:       "taken taken taken",
		`(1 > 2 ? 3 : 4)`:           "taken chose unreached",
		`uuid() == "" ? 3 : 4`:      "chose undecided undecided",
		`1 > 2 && 3 > 2`:            "taken unneeded",
		`1 > 2 || 3 > 2`:            "unneeded taken",
		`1 < 2 && 3 > 2`:            "taken taken",
	} {
		s := snapshotOf(t, map[string]string{"main.tf": "locals {\n  x = " + src + "\n}\n"})
		got, err := queryPoint(t.Context(), s, func(q *query.Query) (uses []string) {
			root := q.Trace.Result.Modules[0]
			for _, operand := range q.Trace.Operands(q.Trace.In(root, root.Cell("local.x").Expr)) {
				uses = append(uses, names[operand.Use])
			}
			return uses
		})
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, %v, want %s", src, got, err, want)
		}
	}
}
