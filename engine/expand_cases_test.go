package engine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/engine/internal/casetest"
	"github.com/tfpeel/tfpeel/model"
)

// everyStepper visits each expansion that can be reached from a declaration.
func everyStepper(t *testing.T, s *engine.Snapshot, visit func(engine.Stepper, []model.Iteration)) {
	t.Helper()
	const deepest, widest = 4, 12
	var walk func(p engine.Stepper, depth int)
	walk = func(p engine.Stepper, depth int) {
		visit(p, must(p.Iterations(t.Context(), 0, p.Len))(t))
		seen := map[*model.Expansion]bool{}
		for p.Step = 0; p.Step < min(max(p.Len, 1), widest) && depth < deepest; p.Step++ {
			must(p.Inspect(t.Context()))(t)
			for _, next := range slices.Concat(must(p.Inside(t.Context()))(t), must(p.Behind(t.Context()))(t)) {
				if !seen[next.Expansion] {
					seen[next.Expansion] = true
					walk(next, depth+1)
				}
			}
		}
	}
	for block := range s.Root.All() {
		way, err := s.Expand(t.Context(), block.Address)
		if !errors.Is(err, engine.ErrNoLoop) {
			walk(must(way, err)(t)[0], 0)
		}
	}
}

func TestStepsEndInTheEvaluatedKeys(t *testing.T) {
	checked := map[model.ExpansionKind]int{}
	eachCase(t, func(t *testing.T, c *casetest.Case) {
		s := evaluateCase(t, c)
		instances := map[string][]string{}
		for block := range s.Root.All() {
			for _, instance := range block.Instances {
				instances[block.Address] = append(instances[block.Address], instance.Address)
			}
		}
		everyStepper(t, s, func(p engine.Stepper, steps []model.Iteration) {
			switch p.Kind {
			case model.ExpandOnce:
				return
			case model.ExpandBlock:
				checkInstanceSteps(t, p, steps, instances[p.Address])
			case model.ExpandDynamic:
				checkBlockSteps(t, s, steps)
			default:
				if p.Value.Kind() != model.KindMap && p.Value.Kind() != model.KindList {
					return
				}
				checkItemSteps(t, p, steps)
			}
			checked[p.Kind]++
		})
	})
	if t.Logf("checked %v", checked); len(checked) < 5 {
		t.Errorf("the cases reach only %v", checked)
	}
}

func checkInstanceSteps(t *testing.T, p engine.Stepper, steps []model.Iteration, want []string) {
	var got []string
	for _, step := range steps {
		if got = append(got, p.Address+"["+step.Key.String()+"]"); p.Name == string(model.Enabled) {
			got[0] = p.Address
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s steps to %q, want %q", p.Address, got, want)
	}
}

// checkBlockSteps holds that each step's address is that of the block that it made.
func checkBlockSteps(t *testing.T, s *engine.Snapshot, steps []model.Iteration) {
	for _, step := range steps {
		for path, leaf := range step.Value.Leaves() {
			if step.Outcome != model.ItemMade {
				break
			}
			if got := why(t, s, step.Address+path).Value; got.String() != leaf.String() && got.Kind() != model.KindUnknown {
				t.Errorf("%s%s is %s, but its step made %s", step.Address, path, got, leaf)
			}
		}
	}
}

func checkItemSteps(t *testing.T, p engine.Stepper, steps []model.Iteration) {
	made := map[string]model.Value{}
	for _, step := range steps {
		if step.Outcome == model.ItemUnknown || step.Outcome == model.ItemFailed {
			return
		}
		if step.Outcome == model.ItemMade || step.Outcome == model.ItemReplaces {
			made[step.Key.Content()] = step.Value
		}
	}
	if len(made) != p.Value.Len() || len(steps) > 0 && steps[len(steps)-1].Total != len(made) {
		t.Errorf("%s at %s steps to %v, want %s", p.Text, p.Place, made, p.Value)
	}
	for child := range p.Value.Children() {
		if strings.HasPrefix(p.Value.TypeName(), "set") {
			child.Key = child.Value.Content()
		}
		if _, ok := made[child.Key]; !ok {
			t.Errorf("%s at %s has no step for %s among %v", p.Text, p.Place, child.Key, made)
		}
	}
}

func joined(template model.Template) string {
	var text strings.Builder
	for _, line := range template.Lines {
		text.WriteString(line.String())
	}
	return text.String()
}

// isRewritten reports whether the provider changes the text that is written at an address.
func isRewritten(t *testing.T, s *engine.Snapshot, address string) bool {
	t.Helper()
	steps := must(s.Why(t.Context(), address))(t)[0].Steps
	return len(steps) > 0 && strings.Contains(steps[0].Note, "provider rewrites")
}

func TestPiecesJoinToTheEvaluatedString(t *testing.T) {
	templates, strs := 0, 0
	eachCase(t, func(t *testing.T, c *casetest.Case) {
		s := evaluateCase(t, c)
		check := func(address string, want model.Value) {
			r := must(s.Render(t.Context(), address))(t)
			if want.Kind() == model.KindAbsent {
				want = r.Value
			}
			if got := joined(r.Template); want.Kind() == model.KindString && got != want.Content() {
				t.Errorf("%s joins to %q, want %s", address, got, want)
			}
			for line := range r.Lines {
				must(r.Why(t.Context(), line))(t)
			}
		}
		for _, use := range must(s.Templates(t.Context()))(t) {
			check(use.Address, model.Value{})
			templates++
		}
		for address, leaf := range allLeaves(s) {
			if leaf.Kind() == model.KindString && !isRewritten(t, s, address) {
				check(address, leaf)
				strs++
			}
		}
	})
	if t.Logf("checked %d templates and %d strings", templates, strs); templates == 0 {
		t.Error("the cases hold no template")
	}
}
