package engine_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

const editedModule = `-- main.tf --
variable "site" {}
resource "terraform_data" "counted" {
  count = length(var.site.names)
  input = var.site.names[count.index]
}
resource "terraform_data" "keyed" {
  for_each = toset(var.site.keys)
  input    = { ports = var.site.ports, initial = substr(each.key, 0, 1) }
}
resource "terraform_data" "server" {
  triggers_replace = var.site.zone
  input            = var.site.ports
}
resource "terraform_data" "record" { triggers_replace = terraform_data.server.id }
`

type site struct {
	Names []string `json:"names"`
	Keys  []string `json:"keys"`
	Ports []string `json:"ports"`
	Zone  string   `json:"zone"`
}

func (s site) String() string {
	text, _ := json.Marshal(s) // it holds only strings
	return string(text)
}

// edited inserts, removes, rewrites or swaps a few elements.
func (s site) edited(random *rand.Rand) site {
	for n := range 1 + random.IntN(3) {
		list := []*[]string{&s.Names, &s.Keys, &s.Ports}[random.IntN(3)]
		all, at, fresh := slices.Clone(*list), random.IntN(len(*list)), fmt.Sprint(string(rune('a'+random.IntN(5))), "-new", n)
		switch random.IntN(5) {
		case 0:
			all = slices.Insert(all, at, fresh)
		case 1:
			all = slices.Delete(all, at, at+1)
		case 2:
			all[at] = fresh
		case 3:
			all[0], all[at] = all[at], all[0]
		default:
			s.Zone = fresh
		}
		*list = all
	}
	return s
}

// answer is a comparison as sorted lines: what Terraform would do, and which values differ.
type answer struct{ Actions, Values []string }

func (a *answer) addEffect(effect model.Effect) {
	if effect.RekeyedTo == "" {
		a.Actions = append(a.Actions, strings.TrimSpace(fmt.Sprint(effect.Action, " ", effect.Address, " ", effect.RekeyedFrom)))
		slices.Sort(a.Actions)
	}
}

// addValue leaves out an unknown that is only renewed, which takes a prediction to see.
func (a *answer) addValue(address string, before, after any) {
	if fmt.Sprint(before) != fmt.Sprint(after) {
		a.Values = append(a.Values, fmt.Sprint(address, ": ", before, " to ", after))
		slices.Sort(a.Values)
	}
}

func (a *answer) addInstance(address, from string, comes, goes bool, leaves []model.LeafChange) {
	a.addValue(address, goes, comes)
	a.addValue(from, from != "", false)
	for _, leaf := range leaves {
		a.addValue(address+leaf.Path, leaf.Before, leaf.After)
	}
}

func answerOfChanges(changes []model.Change) (a answer) {
	for _, c := range changes {
		if c.Effect != nil {
			a.addEffect(*c.Effect)
		}
		if c.Block == model.BlockResource {
			a.addInstance(c.Address, c.From, c.Kind == model.Added || c.Kind == model.Moved, c.Kind == model.Removed, c.Leaves())
		}
	}
	return a
}

func answerOfReview(review model.Review) (a answer) {
	for _, e := range review.Effects {
		a.addEffect(e)
		a.addInstance(e.Address, "", e.Action == model.ActionCreate, e.Action == model.ActionDestroy, e.Leaves)
	}
	return a
}

func answerOfMatrix(rows []model.MatrixRow) (a answer) {
	for _, row := range rows {
		in := map[string]model.Value{}
		for _, value := range row.Values {
			in[value.Environments[0]] = value.Value
		}
		switch row.Kind {
		case model.MatrixInstance:
			a.addInstance(row.Address, "", row.Absent(1)[0] == "before", row.Absent(1)[0] == "after", nil)
		case model.MatrixAttribute:
			a.addValue(row.Address, in["before"], in["after"])
		}
	}
	return a
}

// agreedAnswer asks about an edit in each way, and fails unless all give what a review gives.
func agreedAnswer(t *testing.T, before, after site) answer {
	t.Helper()
	load := func(sites ...site) *engine.Project {
		files, options := editedModule, engine.Options{}
		for i, s := range sites {
			name := fmt.Sprint(i, ".tfvars")
			files, options.Inputs = files+"-- "+name+" --\nsite = "+s.String()+"\n", append(options.Inputs, engine.Input{VarFile: name})
		}
		return open(t, files, options)
	}
	ctx, project, layered := t.Context(), load(before), load(before, after)
	base, head := last(t, project), last(t, load(after))
	want := answerOfReview(predicted(t, base, head))
	valuesOnly := answer{Values: want.Values}
	for name, gotAndWant := range map[string][2]answer{
		"diff":         {answerOfChanges(must(engine.Diff(ctx, base, head))(t)), want},
		"layers":       {answerOfChanges(must(engine.Diff(ctx, at(t, layered, 1), at(t, layered, 2)))(t)), want},
		"what-if":      {answerOfChanges(must(engine.Diff(ctx, base, last(t, must(project.WithOverride("var.site", after.String()))(t))))(t)), want},
		"environments": {answerOfChanges(must(engine.Compare(ctx, base, head))(t)), valuesOnly},
		"matrix":       {answerOfMatrix(must(engine.Matrix(ctx, []string{"before", "after"}, []*engine.Snapshot{base, head}, ""))(t)), valuesOnly},
	} {
		if diff := cmp.Diff(gotAndWant[1], gotAndWant[0]); diff != "" {
			t.Fatalf("%s disagrees with review, from %s to %s:\n%s", name, before, after, diff)
		}
	}
	return want
}

func TestComparisonsAgreeOnRandomEdits(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	start := site{strings.Fields("a b c d e f g"), strings.Fields("a1 b1 b2 c1 d1 e1 f1"), strings.Fields("1 2 2 3 4 5 6"), "z"}
	for range 100 {
		for _, action := range agreedAnswer(t, start, start.edited(random)).Actions {
			words := strings.Fields(action)
			seen[fmt.Sprint(words[0], len(words))] = true
		}
	}
	if len(seen) != 5 {
		t.Errorf("the edits should create, re-key, update, replace and destroy, but gave %v", seen)
	}
}

func TestComparisonsAgreeOnShifts(t *testing.T) {
	start := site{Names: []string{"a", "b", "c"}, Keys: []string{}, Ports: []string{"80", "443", "8080"}}
	fewer, more, moved := start, start, start
	fewer.Names, more.Ports, moved.Zone = start.Names[1:], append([]string{"22"}, start.Ports...), "b"
	for _, c := range []struct {
		after   site
		actions string
		values  int
	}{
		{fewer, "destroy counted[2], update counted[0], update counted[1]", 3},
		{more, "update server", 1},
		{moved, "replace record, replace server", 1},
	} {
		got := agreedAnswer(t, start, c.after)
		if actions := strings.ReplaceAll(strings.Join(got.Actions, ", "), "terraform_data.", ""); actions != c.actions || len(got.Values) != c.values {
			t.Errorf("to %s: got %q", c.after, got)
		}
	}
}

func TestNoPredictionConfirmsAGuess(t *testing.T) {
	guest := open(t, `-- main.tf --
variable "token" {
  default   = { key = "right" }
  sensitive = true
}
resource "terraform_data" "a" { triggers_replace = var.token }
resource "terraform_data" "b" { input = ["x", var.token, "${jsonencode(var.token)}-${terraform_data.a.id}"] }
`, engine.Options{}).Guarded()
	answerTo := func(guess string) answer {
		tried := must(guest.WithOverride("var.token", guess))(t)
		return answerOfChanges(must(engine.Diff(t.Context(), last(t, guest), last(t, tried)))(t))
	}
	for _, wrong := range []string{`{ key = "wrong" }`, `{ other = "right" }`} {
		if diff := cmp.Diff(answerTo(`{ key = "right" }`), answerTo(wrong)); diff != "" {
			t.Errorf("%s gives another answer than the right guess:\n%s", wrong, diff)
		}
	}
}

func predicted(t *testing.T, base, head *engine.Snapshot) model.Review {
	t.Helper()
	review, _, err := engine.Predict(t.Context(), base, head)
	if err != nil {
		t.Fatal(err)
	}
	return review
}
