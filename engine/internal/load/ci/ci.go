// Package ci reads how a repository is deployed, from its pipelines and the scripts and Makefiles that they call.
// It follows each job as far as its text decides, leaves the rest unknown, and runs nothing.
package ci

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"mvdan.cc/sh/v3/syntax"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/model"
)

const (
	// mostBytes is the size of the largest file that is read.
	mostBytes = 1 << 20
	// mostSteps bounds the work on one pipeline, and mostDepth how deep its templates, scripts and functions may call.
	mostSteps, mostDepth = 300_000, 40
	// mostTime stops a pipeline whose steps are each slow, as they are on very long texts.
	mostTime = 10 * time.Second
)

// A reader knows the pipelines of one tool.
type reader interface {
	// accepts reports whether a file, named from the top of the repository, is a pipeline of this tool.
	accepts(name, content string) bool
	// read follows each of its jobs.
	read(r *reading, pipeline *node)
}

var readers = []reader{github{}, gitlab{}, atlantis{}, concourse{}, azure{}}

// Pipelines is what a repository's pipelines were seen to do.
type Pipelines struct {
	Runs   []Run
	Unread []model.UnreadFile

	fsys    fs.FS
	top     string
	edits   map[string]string
	sources map[string]*source
	parsed  map[*source]*node
	scripts files.Parses[string, *syntax.File]
	// expressions holds the parse of each text inside ${{ }}, or nil for a broken one.
	expressions map[string]hclsyntax.Expression
	// included holds the files that another one reads as a template.
	included map[string]bool
}

// reading is the work on one pipeline.
type reading struct {
	*Pipelines
	name         string
	runs         []Run
	steps, depth int
	// files holds the checksum of each file that has been read.
	files map[string]uint32
	// running holds the scripts that are being followed.
	running map[*source]bool
	started time.Time
}

// Read follows the pipelines of the repository whose top is a path in a file system. The edits stand in for files, by path.
func Read(fsys fs.FS, top string, edits map[string]string) *Pipelines {
	p := &Pipelines{fsys: fsys, top: top, edits: edits, sources: map[string]*source{}, parsed: map[*source]*node{}, included: map[string]bool{}}
	p.expressions = map[string]hclsyntax.Expression{}
	var readings []*reading
	for _, name := range p.candidates(".", 0, false) {
		r := &reading{Pipelines: p, name: name, files: map[string]uint32{}, running: map[*source]bool{}, started: time.Now()}
		content, _ := p.content(path.Join(top, name)) // yaml says why
		if at := slices.IndexFunc(readers, func(tool reader) bool { return tool.accepts(name, strings.TrimPrefix(content, byteOrderMark)) }); at >= 0 {
			if !p.included[name] { // a template is read through its callers
				r.read(readers[at])
			}
			readings = append(readings, r)
		}
	}
	for _, r := range readings {
		if !p.included[r.name] {
			p.Runs = append(p.Runs, r.runs...)
		}
	}
	return p
}

var passedName = lazy.Pattern(`(?:TF_VAR_|-var[ =]+["']?)([\w-]+)`)

// passedNames gives the start and end of each variable's name that a text may set, outside of comments.
func passedNames(content string) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		end := 0
		for line := range strings.Lines(content) {
			start := end
			if end += len(line); !strings.Contains(line, "TF_VAR_") && !strings.Contains(line, "-var") {
				continue
			}
			line, _, _ = strings.Cut(line, "#")
			for _, match := range passedName().FindAllStringSubmatchIndex(line, -1) {
				if !yield(start+match[2], start+match[3]) {
					return
				}
			}
		}
	}
}

func (r *reading) read(tool reader) {
	pipeline := r.yaml(r.name)
	if pipeline != nil {
		tool.read(r, pipeline)
	}
	if r.steps > mostSteps {
		r.unread(r.name, errors.New("it has too many steps to follow"))
	}
	if pipeline == nil || r.steps > mostSteps {
		r.runs = r.searchText()
	}
}

// searchText finds the variables that a pipeline names. Which job sets one cannot be told, but its default is no longer certain.
func (r *reading) searchText() []Run {
	file := r.open(r.name)
	if name := path.Join(r.top, r.name); file == nil {
		file = newSource(name, r.start(name, limits.FileBytes))
		r.files[name] = crc32.ChecksumIEEE([]byte(file.content))
	}
	run, found := Run{Dir: "*", isVague: true}, map[string]bool{}
	for from, to := range passedNames(file.content) {
		if name := file.content[from:to]; !found[name] {
			passed := unknown("a pipeline that cannot be read may set it", place{file, from, to}).passed(name, place{})
			passed.After, found[name] = model.BeneathFiles, true
			run.Variables = append(run.Variables, passed)
		}
	}
	if len(run.Variables) == 0 {
		return nil
	}
	run.Files = r.files
	return []Run{run}
}

var pipelineWord = lazy.Pattern(`(?i)pipeline|devops|concourse|(^|[-_.])(ci|cd|cicd|ado|azdo|vsts)($|[-_.])|^\.azure|^\.github$`)

// candidates lists the YAML files at the top, and those near it whose name or folder speaks of pipelines.
func (p *Pipelines) candidates(dir string, depth int, isInPipelines bool) (names []string) {
	entries, _ := fs.ReadDir(p.fsys, path.Join(p.top, dir)) // an unreadable folder has none
	for _, entry := range entries {
		name, extension := path.Join(dir, entry.Name()), path.Ext(entry.Name())
		if !entry.IsDir() && extension != ".yml" && extension != ".yaml" {
			continue
		}
		switch speaks := isInPipelines || pipelineWord().MatchString(entry.Name()); {
		case !entry.IsDir() && (speaks || depth == 0):
			names = append(names, name)
		case entry.IsDir() && (speaks && depth < 4 || depth == 0 && entry.Name()[0] != '.' && entry.Name() != "node_modules"):
			names = append(names, p.candidates(name, depth+1, speaks)...)
		}
	}
	return names
}

func (p *Pipelines) content(file string) (string, error) {
	if edited, ok := p.edits[file]; ok {
		return edited, nil
	} else if read := p.sources[file]; read != nil {
		return read.content, nil
	}
	if info, err := fs.Stat(p.fsys, file); err != nil || !info.Mode().IsRegular() {
		return "", fs.ErrNotExist
	} else if info.Size() > mostBytes {
		return p.start(file, mostBytes), fmt.Errorf("it is larger than %d MiB", mostBytes>>20)
	}
	content, err := fs.ReadFile(p.fsys, file)
	return string(content), err
}

// start gives the first bytes of a large file.
func (p *Pipelines) start(file string, bytes int64) string {
	opened, err := p.fsys.Open(file)
	if err != nil {
		return ""
	}
	defer func() { _ = opened.Close() }() // it was only read
	content, _ := io.ReadAll(io.LimitReader(opened, bytes))
	return string(content)
}

// open reads a file that is named from the top of the repository, or gives nil.
func (r *reading) open(name string) *source {
	if name = path.Clean(name); !fs.ValidPath(name) || strings.Contains(name, hole) {
		return nil
	}
	file := path.Join(r.top, name)
	content, err := r.content(file)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			r.unread(name, err)
		}
		return nil
	}
	if r.sources[file] == nil {
		r.sources[file] = newSource(file, content)
	}
	if _, ok := r.files[file]; !ok {
		r.files[file] = crc32.ChecksumIEEE([]byte(content))
	}
	return r.sources[file]
}

func newSource(file, content string) *source {
	read := &source{path: file, content: content, lineStarts: []int{0}}
	for line := range strings.Lines(content) {
		if strings.HasSuffix(line, "\n") {
			read.lineStarts = append(read.lineStarts, read.lineStarts[len(read.lineStarts)-1]+len(line))
		}
	}
	return read
}

// yaml gives a file's last document, since a header may come before it, or nil.
func (r *reading) yaml(name string) *node {
	file := r.open(name)
	if file == nil {
		return nil
	}
	r.included[path.Clean(name)] = r.included[path.Clean(name)] || path.Clean(name) != r.name
	if _, ok := r.parsed[file]; !ok {
		r.parsed[file] = nil
		for decoder := yaml.NewDecoder(strings.NewReader(file.content)); ; {
			var document yaml.Node
			if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				r.unread(name, fmt.Errorf("it is not valid YAML: %s", yamlLine().FindString(err.Error())))
				return nil
			} else if len(document.Content) > 0 && document.Content[0].Kind == yaml.MappingNode {
				r.parsed[file] = converter{file, map[*yaml.Node]*node{}}.convert(document.Content[0])
			}
		}
	}
	return r.parsed[file]
}

// yamlLine keeps of a parser's message what cannot quote the file.
var yamlLine = lazy.Pattern(`line \d+[\w :]*\w|unknown anchor|$`)

func (r *reading) unread(name string, err error) {
	if file := path.Join(r.top, name); !slices.ContainsFunc(r.Unread, func(u model.UnreadFile) bool { return u.File == file }) {
		r.Unread = append(r.Unread, model.UnreadFile{File: file, Reason: strings.TrimSuffix(err.Error(), ": ")})
	}
}

// spend counts a step, and reports whether the reading may go on.
func (r *reading) spend() bool {
	if r.steps++; r.steps%64 == 0 && time.Since(r.started) > mostTime {
		r.steps = mostSteps + 1
	}
	return r.steps <= mostSteps
}

// nested does what may call itself. Past mostDepth, the whole pipeline counts as too long to follow.
func (r *reading) nested(do func()) {
	if r.depth++; r.depth > mostDepth {
		r.steps = mostSteps + 1
	} else if r.spend() {
		do()
	}
	r.depth--
}

// combinations gives a row for each way to pick one value from each list of a mapping.
func (r *reading) combinations(lists []entry) []*node {
	rows := []*node{mapping()}
	for _, axis := range lists {
		var longer []*node
		for _, row := range rows {
			for _, value := range axis.value.list() {
				if len(longer) > mostRuns {
					r.steps = mostSteps + 1
				} else if r.spend() {
					longer = append(longer, row.with(entry{axis.name, axis.key, value}))
				}
			}
		}
		rows = longer
	}
	return rows
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
