package engine_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/engine/internal/casetest"
	"github.com/tfpeel/tfpeel/model"
)

// Each recorded case is called as a module twice: with its inputs as they are,
// and with a random part of one read from a data source.
func TestUnknownInputChangesNoValueAndNoKey(t *testing.T) {
	const trials = 12
	tried := 0
	eachCase(t, func(t *testing.T, c *casetest.Case) {
		s := evaluateCase(t, c)
		inputs := variablesOf(s)
		if len(errorsOf(s)) > 0 || len(inputs) == 0 {
			return
		}
		known := callWith(t, c, inputs, &hiding{})
		random := rand.New(rand.NewPCG(1, uint64(len(c.Name))))
		for range trials {
			h := &hiding{random: random, variable: random.IntN(len(inputs))}
			partial := callWith(t, c, inputs, h)
			if errs := errorsOf(partial); len(errs) > len(errorsOf(known)) {
				t.Errorf("with %s: a false error: %v", h.text, errs)
			} else if wrong := contradiction(known, partial); wrong != "" {
				t.Errorf("with %s: %s", h.text, wrong)
			}
			tried++
		}
	})
	if tried == 0 {
		t.Fatal("no case has a variable")
	}
}

func variablesOf(s *engine.Snapshot) []*model.Block {
	return slices.DeleteFunc(slices.Clone(s.Root.Blocks), func(b *model.Block) bool { return b.Kind != model.BlockVariable })
}

// hiding writes a call's arguments with one part of one variable unknown. Where
// that part is a map, some of its keys may be assumed.
type hiding struct {
	random   *rand.Rand
	variable int
	assume   []string
	text     string
}

func (h *hiding) write(v model.Value) string {
	const hole = "data.acme_source.s.value"
	children := slices.Collect(v.Children())
	if len(children) == 0 || h.random.IntN(2) == 0 {
		for _, child := range children {
			if v.Kind() == model.KindMap && h.random.IntN(2) == 0 {
				h.assume = append(h.assume, hole+"["+model.Quote(child.Key)+"]="+child.Value.String())
			}
		}
		return hole
	}
	chosen, parts := h.random.IntN(len(children)), []string{}
	for i, child := range children {
		text := child.Value.String()
		if i == chosen {
			text = h.write(child.Value)
		}
		if v.Kind() == model.KindMap {
			text = model.Quote(child.Key) + " = " + text
		}
		parts = append(parts, text)
	}
	if v.Kind() == model.KindMap {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func callWith(t *testing.T, c *casetest.Case, inputs []*model.Block, h *hiding) *engine.Snapshot {
	t.Helper()
	call := "data \"acme_source\" \"s\" {}\nmodule \"m\" {\n  source = \"../case\"\n"
	for i, input := range inputs {
		text := input.Value.String()
		if h.random != nil && i == h.variable {
			text = h.write(input.Value)
			h.text = fmt.Sprintf("%s = %s, assuming %v", input.Name, text, h.assume)
		}
		call += fmt.Sprintf("  %s = %s\n", input.Name, text)
	}
	fsys := maps.Clone(c.FS)
	fsys["work/caller/main.tf"] = &fstest.MapFile{Data: []byte(call + "}\n")}
	return last(t, must(engine.Open(fsys, engine.Options{Dir: "work/caller", Tofu: c.Tofu, Assume: h.assume, ShowSensitive: true}).Load(engine.AsTyped))(t))
}

// contradiction finds something that is shown with less known, and is not so with all known.
func contradiction(known, partial *engine.Snapshot) string {
	blocks := map[string]*model.Block{}
	for block := range known.Root.All() {
		blocks[block.Address] = block
	}
	for block := range partial.Root.All() {
		truth := blocks[block.Address]
		switch {
		case truth == nil || block.State == model.Evaluated && len(block.Instances) != len(truth.Instances):
			return block.Address + " has other instances"
		case !agrees(truth.Value, block.Value):
			return fmt.Sprintf("%s is %s, not %s", block.Address, block.Value, truth.Value)
		}
		for i, instance := range block.Instances {
			if want := truth.Instances[i]; instance.Address != want.Address || !agrees(want.Value, instance.Value) && !hasSetOfBlocks(instance) {
				return fmt.Sprintf("%s is %s, not %s = %s", instance.Address, instance.Value, want.Address, want.Value)
			}
		}
	}
	return ""
}

// hasSetOfBlocks picks the cases' blocks that a provider keeps in a set, which has no order while a part is unknown.
func hasSetOfBlocks(instance model.Instance) bool {
	for child := range instance.Value.Children() {
		if (child.Key == "allow" || child.Key == "ebs_block_device") && strings.Contains(child.Value.String(), "(unknown)") {
			return true
		}
	}
	return false
}

func agrees(known, partial model.Value) bool {
	switch {
	case partial.Kind() == model.KindUnknown:
		return true
	case partial.Len() == 0 || partial.Kind() != known.Kind():
		return partial.String() == known.String()
	case strings.HasPrefix(known.TypeName(), "set") && strings.Contains(partial.String(), "(unknown)"):
		return true // such a set has no order yet, and may shrink
	}
	missing := map[string]model.Value{}
	for child := range known.Children() {
		missing[child.Key] = child.Value
	}
	isOpen := false
	for child := range partial.Children() {
		truth, found := missing[child.Key]
		delete(missing, child.Key)
		if child.Key == model.RestKey && child.Value.Kind() == model.KindUnknown {
			isOpen = true
		} else if !found || !agrees(truth, child.Value) {
			return false
		}
	}
	return isOpen || len(missing) == 0
}
