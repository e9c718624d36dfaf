package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// generated is a repository whose files can be written again with other random content.
type generated struct {
	random  *rand.Rand
	writers map[string]func() string
	// plans are all the ways in which it is deployed, even those that no search can find.
	plans []engine.Options
}

func (g *generated) someKeys() string {
	keys := slices.DeleteFunc([]string{`"a"`, `"b"`, `"c"`}, func(string) bool { return g.random.IntN(5) == 0 })
	return "[" + strings.Join(keys, ", ") + "]"
}

// add makes a file in which KEYS stands for a random list.
func (g *generated) add(name, text string) {
	g.writers[name] = func() string { return strings.ReplaceAll(text, "KEYS", g.someKeys()) }
}

func generate(random *rand.Rand) *generated {
	g := &generated{random: random, writers: map[string]func() string{}}
	resource := func(name, keys string) string {
		return fmt.Sprintf("resource \"terraform_data\" %q { for_each = toset(%s) }\n", name, keys)
	}
	g.add("README.md", "KEYS\n")
	g.add("service/main.go", "package main // KEYS\n")
	g.add("modules/shared/main.tf", "variable \"keys\" {}\n"+resource("given", "var.keys"))
	g.add("modules/shared/more.tf", resource("own", "KEYS"))
	for n := range 3 {
		root := fmt.Sprint("live/root", n)
		plan := engine.Options{Dir: root}
		g.add(root+"/main.tf", "variable \"keys\" { default = KEYS }\n"+resource("main", "var.keys"))
		if n == 0 || random.IntN(3) > 0 {
			g.add(root+"/backend.tf", "terraform {\n  backend \"local\" {}\n}\n")
		}
		switch g.plans = append(g.plans, plan); random.IntN(6) {
		case 0:
			g.add(root+"/call.tf", "module \"m\" {\n  source = \"../../modules/shared\"\n  keys   = KEYS\n}\n")
		case 1:
			g.add(root+"/data.tf", resource("data", `jsondecode(file("${terraform.workspace}.json"))`))
			g.add(root+"/default.json", "KEYS")
			g.add(root+"/blue.json", "KEYS")
			plan.Workspace = "blue"
		case 2:
			g.add(root+"/files.tf", resource("file", `fileset(path.module, "teams/*.md")`))
			g.add(root+"/teams/a.md", "KEYS")
			g.add(root+"/teams/b.md", "KEYS")
		case 3:
			g.add(root+"/extra.tofu", resource("extra", "KEYS"))
			plan.Tofu = true
		case 4:
			g.add(root+"/terraform.tfvars", "keys = KEYS\n")
			g.add("inputs/"+root+".txt", "keys = KEYS\n")
			plan.Inputs = []engine.Input{{VarFile: "/inputs/" + root + ".txt"}}
		default:
			g.add(root+"/prod.tfvars", "keys = KEYS\n")
			g.plans, plan.Inputs = g.plans[:len(g.plans)-1], []engine.Input{{VarFile: "prod.tfvars"}}
		}
		g.plans = append(g.plans, plan)
	}
	return g
}

// instancesOf gives none for a plan that does not load.
func instancesOf(t *testing.T, files map[string]string, plan engine.Options) (addresses []string) {
	disk := fstest.MapFS{}
	for name, text := range files {
		disk[name] = &fstest.MapFile{Data: []byte(text)}
	}
	project, err := engine.Open(disk, plan).Load(engine.AsTyped)
	if err != nil {
		return nil
	}
	s, err := project.Last(t.Context())
	must(t, err)
	for block := range s.Root.All() {
		for n := 0; block.Kind == model.BlockResource && n < len(block.Instances); n++ {
			addresses = append(addresses, block.Instances[n].Address)
		}
	}
	return addresses
}

func TestReviewAccountsForRandomEdits(t *testing.T) {
	statuses := map[int]int{}
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := generate(rand.New(rand.NewPCG(seed, 22)))
			names, base := slices.Sorted(maps.Keys(g.writers)), map[string]string{}
			for _, name := range names {
				if g.random.IntN(8) > 0 { // the others can be added
					base[name] = g.writers[name]()
				}
			}
			committed(t, base)
			for range 12 {
				head := maps.Clone(base)
				for range 1 + g.random.IntN(2) {
					if name := names[g.random.IntN(len(names))]; g.random.IntN(4) == 0 {
						delete(head, name)
					} else {
						head[name] = g.writers[name]()
					}
				}
				statuses[g.review(t, base, head)]++
			}
		})
	}
	if statuses[0] < 10 || statuses[1] < 10 || statuses[4] < 3 {
		t.Errorf("the edits do not try each answer: %v", statuses)
	}
}

func (g *generated) review(t *testing.T, base, head map[string]string) (status int) {
	var changed, listed []string
	for _, name := range slices.Sorted(maps.Keys(g.writers)) {
		if must(t, os.RemoveAll(name)); base[name] != head[name] {
			changed = append(changed, name)
		}
	}
	writeFiles(t, head)
	got := tfpeel(t, "review --fail-on destroy --json")
	var answer struct {
		Files   []struct{ Path, Status string }
		Summary string
	}
	if err := json.Unmarshal([]byte(got.stdout), &answer); err != nil {
		t.Fatalf("%v: %s", err, got.stderr)
	}
	for _, file := range answer.Files {
		listed = append(listed, file.Path)
		if !slices.Contains([]string{"compared", "not_compared", "unrelated"}, file.Status) ||
			file.Status == "not_compared" && strings.Contains(answer.Summary, "No changes") {
			t.Errorf("%s is %q, and the summary is %q", file.Path, file.Status, answer.Summary)
		}
	}
	if !slices.Equal(listed, changed) {
		t.Errorf("listed %v, but changed %v", listed, changed)
	}
	for _, plan := range g.plans {
		now := instancesOf(t, head, plan)
		for _, old := range instancesOf(t, base, plan) {
			if got.status == 0 && !slices.Contains(now, old) {
				t.Errorf("the gate passes edits to %v, but %s loses %s:\n%s", changed, plan.Dir, old, got.stdout)
			}
		}
	}
	return got.status
}
