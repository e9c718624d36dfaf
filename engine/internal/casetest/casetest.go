// Package casetest reads the recorded cases for tests. Their format is in
// engine/testdata/cases/README.md.
package casetest

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing/fstest"

	"github.com/anmitsu/go-shlex"
	"golang.org/x/tools/txtar"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
)

// A panic in the engine must stop a test or a fuzzer where it happens.
func init() { bug.Repanic = true }

// Dir is the folder that holds a case's files in its FS.
const Dir = "work/case"

// Case is one configuration and its recorded answer.
type Case struct {
	Name string
	FS   fstest.MapFS
	// Root is the folder in FS that is planned.
	Root   string
	Inputs []Input
	// Flags holds the other flags, by name without dashes.
	Flags map[string]string
	Env   []string
	Tofu  bool
	// Want is nil for a case that no oracle could plan.
	Want *Want
	// Marks maps a line's name, such as @a, to its file:line.
	Marks map[string]string

	header string
}

// Input has the fields of engine.Input.
type Input struct{ VarFile, Var string }

// Want is what a plan gave. Its trees are generic JSON.
type Want struct {
	Errors []struct {
		Summary, File string
		Line          int
	}
	Instances map[string]map[string]any
	Outputs   map[string]any
	Sensitive []string
}

// Lines gives the values of the header lines that have a key.
func (c *Case) Lines(key string) (values []string) {
	for line := range strings.Lines(c.header) {
		if value, ok := strings.CutPrefix(line, key+": "); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// All reads every case in the folders of a file system.
func All(cases fs.FS) ([]*Case, error) {
	names, err := fs.Glob(cases, "*/*.txtar")
	if err != nil || len(names) == 0 {
		return nil, fmt.Errorf("no cases found: %w", err)
	}
	all := make([]*Case, len(names))
	for i, name := range names {
		src, err := fs.ReadFile(cases, name)
		if err == nil {
			all[i], err = parse(strings.TrimSuffix(name, ".txtar"), src)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return all, nil
}

var marks = regexp.MustCompile(`# ((?:@[\w-]+ ?)+)\r?$`)

func parse(name string, src []byte) (*Case, error) {
	archive := txtar.Parse(src)
	c := &Case{Name: name, FS: fstest.MapFS{}, Marks: map[string]string{}, header: string(archive.Comment)}
	c.Env, c.Tofu = c.Lines("env"), strings.Join(c.Lines("oracle"), "") == "tofu"
	c.Root, c.Flags = path.Join(Dir, strings.Join(c.Lines("dir"), "")), map[string]string{}
	for _, file := range archive.Files {
		if file.Name == "want.json" {
			if err := json.Unmarshal(file.Data, &c.Want); err != nil {
				return nil, err
			}
			continue
		}
		c.FS[Dir+"/"+file.Name] = &fstest.MapFile{Data: file.Data}
		fromRoot, _ := filepath.Rel(c.Root, Dir+"/"+file.Name) // both are relative
		for i, line := range strings.Split(string(file.Data), "\n") {
			if match := marks.FindStringSubmatch(line); match != nil {
				for mark := range strings.FieldsSeq(match[1]) {
					c.Marks[mark] = fmt.Sprintf("%s:%d", filepath.ToSlash(fromRoot), i+1)
				}
			}
		}
	}
	words, err := shlex.Split(strings.Join(c.Lines("args"), " "), true)
	for i := 0; i < len(words); i++ {
		flag, value, joined := strings.Cut(words[i], "=")
		if !joined {
			i++
			value = words[i]
		}
		switch flag = strings.TrimLeft(flag, "-"); flag {
		case "var-file":
			c.Inputs = append(c.Inputs, Input{VarFile: value})
		case "var":
			c.Inputs = append(c.Inputs, Input{Var: value})
		default:
			c.Flags[flag] = value
		}
	}
	return c, err
}
