package engine_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/unicode/norm"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/engine/internal/casetest"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/sample"
)

var (
	setTrial  = flag.String("set-trial", "", "the absolute path of a repository in which TestSetTrial tries random leaves")
	setSeed   = flag.Uint64("set-seed", 1, "which it tries")
	setLeaves = flag.Int("set-leaves", 100, "how many it tries")
)

// leavesOf gives the address of each leaf of a root variable or an instance, in a fixed order.
func leavesOf(s *engine.Snapshot) (addresses []string, values map[string]model.Value) {
	values = map[string]model.Value{}
	add := func(address string, whole model.Value) {
		for path, leaf := range whole.Leaves() {
			addresses, values[address+path] = append(addresses, address+path), leaf
		}
	}
	for block := range s.Root.All() {
		if strings.HasPrefix(block.Address, "var.") {
			add(block.Address, block.Value)
		}
		for _, instance := range block.Instances {
			if block.Kind == model.BlockResource {
				add(instance.Address, instance.Value)
			}
		}
	}
	return addresses, values
}

// another gives a value that is like a leaf's.
func another(leaf model.Value) string {
	switch text := leaf.String(); {
	case leaf.Kind() == model.KindBool:
		return fmt.Sprint(text == "false")
	case leaf.Kind() == model.KindNumber:
		return map[bool]string{false: "3", true: "4"}[text == "3"]
	case leaf.Kind() != model.KindString:
		return `"other"`
	}
	// The first digit is changed if there is one, so that an address or a version stays one.
	text := leaf.Content()
	if at := strings.IndexAny(text, "0123456789"); at >= 0 {
		return model.Quote(text[:at] + map[bool]string{false: "1", true: "2"}[text[at] == '1'] + text[at+1:])
	}
	return model.Quote(text + "x")
}

// checkSet sets a random leaf. It must be refused with a reason, or get the value with nothing else touched.
func checkSet(t *testing.T, random *rand.Rand, fsys fstest.MapFS, options engine.Options, name string) (isSet bool) {
	t.Helper()
	evaluate := func(fsys fs.FS, e model.Environment) *engine.Snapshot {
		return last(t, must(engine.Open(fsys, options).Load(e))(t))
	}
	r := engine.Open(fsys, options)
	own, err := r.Choose(t.Context(), name)
	if err != nil {
		return false
	}
	addresses, values := leavesOf(evaluate(fsys, own))
	if len(addresses) == 0 {
		return false
	}
	address := addresses[random.IntN(len(addresses))]
	want := another(values[address])
	patch, err := r.Set(t.Context(), name, address, want)
	if refusal, ok := errors.AsType[*engine.Refusal](err); ok && len(refusal.Reason) > len("cannot set : "+address) {
		return false
	} else if err != nil || len(patch.Files) != 1 {
		t.Fatalf("%s=%s: %v, with %d files", address, want, err, len(patch.Files))
	}
	file, edited := patch.Files[0], maps.Clone(fsys)
	edited[file.Path] = &fstest.MapFile{Data: file.After}

	// One stretch of the file changes: text is added, or it is the old value's.
	gone, added := norm.NFC.Bytes(file.Before), norm.NFC.Bytes(file.After) // as a value's text is
	for len(gone) > 0 && len(added) > 0 && gone[0] == added[0] {
		gone, added = gone[1:], added[1:]
	}
	for len(gone) > 0 && len(added) > 0 && gone[len(gone)-1] == added[len(added)-1] {
		gone, added = gone[:len(gone)-1], added[:len(added)-1]
	}
	old := values[address]
	isOld := func(line string) bool { return strings.Contains(`"`+old.String()+`"`+old.Content()+"null{}[]", line) }
	isSpelledOtherwise := bytes.ContainsAny(gone, `\<`) || old.Kind() == model.KindNumber && len(gone) < 40
	if !bytes.Equal(file.Before, fsys[file.Path].Data) || !isOld(string(gone)) && !isSpelledOtherwise && !strings.Contains(old.Content(), "\n") {
		t.Errorf("%s=%s takes out %q:\n%s", address, want, gone, patch.Text)
	}

	// A member of a set gets another position.
	unindexed := func(address string) string { return regexp.MustCompile(`\[\d+\]`).ReplaceAllString(address, "") }
	result := evaluate(edited, own)
	after, got := leavesOf(result)
	if !slices.ContainsFunc(after, func(at string) bool {
		is, want := strings.Trim(got[at].String(), `"`), strings.Trim(want, `"`)
		return unindexed(at) == unindexed(address) && (is == want || strings.EqualFold(is, want) && isRewritten(t, result, at))
	}) {
		t.Errorf("%s is %v and not %s after:\n%s", address, got[address], want, patch.Text)
	}
	others, _ := r.Environments(t.Context(), "") // a case may have none
	for _, other := range others {
		if name == "" || other.Root == own.Root && other.Name == own.Name {
			continue
		}
		_, was := leavesOf(evaluate(fsys, other))
		_, is := leavesOf(evaluate(edited, other))
		if !maps.EqualFunc(was, is, func(a, b model.Value) bool { return a.String() == b.String() }) {
			t.Errorf("%s in %s changes %s:\n%s", address, name, other.Name, patch.Text)
		}
	}
	return true
}

func TestSetGivesTheValueAndNothingElse(t *testing.T) {
	seeded := func(name string) *rand.Rand {
		return rand.New(rand.NewPCG(27, uint64(crc32.ChecksumIEEE([]byte(name)))))
	}
	tried, set := 0, 0
	count := func(isSet bool) {
		if tried++; isSet {
			set++
		}
	}
	samples := fstest.MapFS{}
	for _, name := range must(fs.Glob(sample.FS(), "*"))(t) {
		if err := fs.WalkDir(sample.FS(), name, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				samples[path] = &fstest.MapFile{Data: must(fs.ReadFile(sample.FS(), path))(t)}
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
		options, random := engine.Options{Dir: name}, seeded(name)
		family, _ := engine.Open(samples, options).Family(t.Context()) // a file is no sample
		for i := 0; i < 12 && len(family) > 0; i++ {
			count(checkSet(t, random, samples, options, family[i%len(family)].Label))
		}
	}
	eachCase(t, func(t *testing.T, c *casetest.Case) {
		options, random := engine.Options{Dir: c.Root, Home: "home", Env: c.Env, Tofu: c.Tofu, Workspace: "default"}, seeded(c.Name)
		for _, input := range c.Inputs {
			options.Inputs = append(options.Inputs, engine.Input(input))
		}
		if random.IntN(2) == 0 {
			count(checkSet(t, random, c.FS, options, ""))
		}
	})
	if t.Logf("%d of %d are set", set, tried); set < tried/5 {
		t.Error("too few are set to show anything")
	}
}

// TestSetTrial tries random known leaves that come unchanged from a tfvars file or a default. It writes nothing.
func TestSetTrial(t *testing.T) {
	if *setTrial == "" {
		t.Skip("-set-trial names no repository")
	}
	random, r := rand.New(rand.NewPCG(*setSeed, 0)), engine.Open(os.DirFS("/"), engine.Options{Dir: (*setTrial)[1:]})
	all, set := must(r.Environments(t.Context(), ""))(t), 0
	roots := map[string]*engine.Repository{}
	for tried := 0; tried < *setLeaves; {
		e := all[random.IntN(len(all))]
		if roots[e.Root] == nil {
			roots[e.Root] = engine.Open(os.DirFS("/"), engine.Options{Dir: e.Root})
		}
		s := last(t, must(roots[e.Root].Load(e))(t))
		addresses, values := leavesOf(s)
		random.Shuffle(len(addresses), func(i, j int) { addresses[i], addresses[j] = addresses[j], addresses[i] })
		at := slices.IndexFunc(addresses, func(address string) bool {
			if kind := values[address].Kind(); kind != model.KindString && kind != model.KindNumber && kind != model.KindBool {
				return false
			}
			origins := must(s.Why(t.Context(), address))(t)[0].Origins
			return len(origins) == 1 && origins[0].Value.Content() == values[address].Content() && origins[0].Value.String() != "" &&
				strings.Trim(origins[0].Value.String(), `"`) == strings.Trim(values[address].String(), `"`) &&
				(origins[0].Kind == model.FromDefault && origins[0].Note == "" || strings.Contains(origins[0].Place.File, ".tfvars"))
		})
		if at < 0 {
			continue
		}
		_, err := roots[e.Root].Set(t.Context(), e.Label, addresses[at], another(values[addresses[at]]))
		if tried++; err == nil {
			set++
		}
		t.Logf("%d/%d %s (%s) %s: %v", set, tried, e.Root[len(*setTrial)-1:], e.Label, addresses[at], err)
	}
}

func TestASavedPartHidesNoLaterEdit(t *testing.T) {
	fsys := repository("main.tf", `variable "disks" {}`+"\n"+`variable "zone" { default = { a = 1, b = 2 } }`, "terraform.tfvars", "disks = { data = 100, logs = 20 }")
	open := func(name string) *engine.Project {
		r := engine.Open(fsys, engine.Options{})
		return must(r.Load(must(r.Choose(t.Context(), name))(t)))(t)
	}
	save := func(project *engine.Project, address, value string) string {
		file := must(must(project.WithOverride(address, value))(t).Declare("bigger"))(t).Files[0]
		fsys[file.Path] = &fstest.MapFile{Data: file.After}
		return string(file.After)
	}
	save(open(""), "var.disks.data", "150")
	save(open("bigger"), "var.zone.a", "3")
	if saved := save(open("bigger"), `var.disks["data"]`, "200"); strings.Contains(saved, "logs") || strings.Count(saved, "data") != 1 {
		t.Errorf("more than the parts is saved:\n%s", saved)
	}
	fsys["terraform.tfvars"] = &fstest.MapFile{Data: []byte("disks = { data = 100, swap = 8 }")}
	s := last(t, open("bigger"))
	if got := must(s.Eval(t.Context(), "[var.disks, var.zone]", engine.Scope{}))(t).Value.String(); got != "[{ data = 200, swap = 8 }, { a = 3, b = 2 }]" {
		t.Errorf("got %s", got)
	}
	if origin := must(s.Why(t.Context(), "var.disks.swap"))(t)[0].Origins[0]; origin.Place.File != "terraform.tfvars" || origin.Layer != 1 {
		t.Errorf("the part that is not saved comes from %+v", origin)
	}
}
