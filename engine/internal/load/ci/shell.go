package ci

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

// shell follows a script through what its own text decides.
type shell struct {
	*job
	vars      map[string]variable
	functions map[string]function
	// script is the text that the current statement is in.
	script text
	// input and output are the standard ones. The output is kept only while something reads it.
	input, output text
	isCaptured    bool
	leaving       leaving
	// mayHaveLeft is a return or a break under an unknown condition, after which each assignment is uncertain.
	mayHaveLeft leaving
	// shadowed holds what the current function's local variables hide.
	shadowed map[string]*variable
}

type function struct {
	body   *syntax.Stmt
	script text
}

// leaving says what a shell is on its way out of.
type leaving int

const (
	staying leaving = iota
	continuing
	breaking
	returning
	exiting
)

// mostRounds bounds a loop.
const mostRounds = 200

var (
	shellName = lazy.Pattern(`[A-Za-z_]\w*`)
	isTest    = lazy.Pattern(`(^|[|&!] *)(\[|\(\(|(test|grep|diff|command|which)\b)`)
)

// parseScript parses each text once, since many jobs run the same scripts.
func (p *Pipelines) parseScript(script string) (*syntax.File, error) {
	return p.scripts.Get(script, nil, func() (*syntax.File, error) { return parseScript(script) })
}

func parseScript(script string) (*syntax.File, error) {
	if strings.Count(script, "(")+strings.Count(script, "{") > 40*limits.Nesting { // the parser recurses
		return nil, errors.New("too many brackets")
	}
	return syntax.NewParser().Parse(strings.NewReader(script), "")
}

func (s *shell) run(script text) {
	file, err := s.parseScript(script.String())
	if isPowerShell := strings.Contains(script.String(), "$env:TF_VAR_"); err != nil || isPowerShell {
		for from, to := range passedNames(script.String()) {
			name := script.slice(from, to)
			s.export("TF_VAR_"+name.String(), unknown("a script that cannot be read may set it", name.place()), place{})
		}
	}
	if err != nil {
		if at := script.place(); at.file != nil && strings.Contains(script.String(), "terraform ") {
			s.unread(strings.TrimPrefix(at.file.path, s.top+"/"), errors.New("the script at line "+strconv.Itoa(at.span().Start.Line)+" does not parse"))
		}
		s.runUnreadable(script.place())
		return
	}
	outer := s.script
	s.script = script
	s.statements(file.Stmts)
	s.script = outer
}

// step runs a script as a process of its own, in a folder, with some more variables.
func (s *shell) step(script, dir text, env *node) {
	setsVariables := slices.ContainsFunc(env.fields(), func(e entry) bool { return strings.HasPrefix(e.name, "TF_VAR_") })
	for name := range s.vars {
		setsVariables = setsVariables || strings.HasPrefix(name, "TF_VAR_")
	}
	if !setsVariables && !mayLeadToTerraform(script.String()) {
		return
	}
	s.inChild(true, func(child *shell) {
		child.exportAll(env)
		child.changeDir(dir)
		child.setArguments(nil)
		child.run(script)
	})
}

func (s *shell) written(n syntax.Node) text {
	return s.script.slice(int(n.Pos().Offset()), int(n.End().Offset()))
}

// statements gives whether the last one succeeds.
func (s *shell) statements(all []*syntax.Stmt) truth {
	status := yes
	for _, statement := range all {
		if s.leaving == staying && s.spend() {
			status = s.statement(statement)
		}
	}
	return status
}

func (s *shell) statement(statement *syntax.Stmt) (status truth) {
	var target text
	var isAppended bool
	for _, redirect := range statement.Redirs {
		switch isOutput := redirect.N == nil || redirect.N.Value == "1"; {
		case redirect.Hdoc != nil:
			s.input = s.parts(redirect.Hdoc.Parts, true)
		case isOutput && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut):
			target, isAppended = s.word(redirect.Word), redirect.Op == syntax.AppOut
		}
	}
	if target == nil {
		status = s.command(statement.Cmd)
	} else {
		s.write(target, s.capture(func() { status = s.command(statement.Cmd) }), isAppended)
	}
	if s.input = nil; statement.Negated {
		return status.not()
	}
	return status
}

func (s *shell) capture(do func()) (output text) {
	outer, wasCaptured := s.output, s.isCaptured
	s.output, s.isCaptured = nil, true
	do()
	output, s.output, s.isCaptured = s.output, outer, wasCaptured
	return output
}

func (s *shell) command(command syntax.Command) truth {
	switch c := command.(type) {
	case *syntax.CallExpr:
		return s.call(c)
	case *syntax.DeclClause:
		s.declare(c)
	case *syntax.Block:
		return s.statements(c.Stmts)
	case *syntax.Subshell:
		s.inChild(false, func(child *shell) { child.statements(c.Stmts) })
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return s.statement(c.Stmt)
		}
	case *syntax.FuncDecl:
		if c.Name != nil {
			s.functions[c.Name.Value] = function{c.Body, s.script}
		}
	case *syntax.TestClause:
		return s.test(c.X)
	case *syntax.BinaryCmd:
		return s.binary(c)
	case *syntax.IfClause:
		s.either(s.statements(c.Cond), func(s *shell) { s.statements(c.Then) }, func(s *shell) {
			if c.Else != nil {
				s.command(c.Else)
			}
		})
	case *syntax.CaseClause:
		s.choose(s.word(c.Word), c.Items)
	case *syntax.ForClause, *syntax.WhileClause:
		outer := s.mayHaveLeft
		if while, ok := c.(*syntax.WhileClause); ok {
			s.whileLoop(while)
		} else if each, ok := c.(*syntax.ForClause); ok {
			s.loop(each)
		}
		if s.mayHaveLeft <= breaking {
			s.mayHaveLeft = outer
		}
	case *syntax.ArithmCmd, *syntax.LetClause:
		for _, name := range shellName().FindAllString(s.written(c).String(), -1) {
			s.set(name, notWritten("the result of arithmetic", s.written(c).place()), place{})
		}
	}
	return maybe
}

func (s *shell) binary(c *syntax.BinaryCmd) (status truth) {
	if c.Op != syntax.AndStmt && c.Op != syntax.OrStmt {
		piped := s.capture(func() { s.inChild(false, func(child *shell) { child.statement(c.X) }) })
		s.inChild(false, func(child *shell) {
			child.input = piped
			child.statement(c.Y)
		})
		return maybe
	}
	first, second := s.statement(c.X), maybe
	next := func(s *shell) { second = s.statements([]*syntax.Stmt{c.Y}) }
	if c.Op == syntax.OrStmt {
		s.either(first, nothing, next)
		return max(first, second)
	}
	if first == maybe && !isTest().MatchString(s.written(c.X).String()) { // a job goes on only if its commands succeed
		next(s)
	} else {
		s.either(first, next, nothing)
	}
	return min(first, second)
}

func (s *shell) choose(subject text, items []*syntax.CaseItem) {
	if len(items) == 0 || !s.spend() {
		return
	}
	matched := no
	for _, word := range items[0].Patterns {
		matched = max(matched, matches(subject, s.word(word)))
	}
	s.either(matched, func(s *shell) { s.statements(items[0].Stmts) }, func(s *shell) { s.choose(subject, items[1:]) })
}

func (s *shell) loop(c *syntax.ForClause) {
	iteration, ok := c.Loop.(*syntax.WordIter)
	if !ok || iteration.Name == nil {
		s.either(maybe, func(s *shell) { s.statements(c.Do) }, nothing)
		s.endsLoop()
		return
	}
	items := s.vars["@"].items
	if iteration.InPos.IsValid() {
		items = nil
	}
	for _, word := range s.fields(iteration.Items) {
		if !strings.Contains(word.String(), "*") || !word.isKnown() {
			items = append(items, word)
			continue
		}
		found, _ := fs.Glob(s.fsys, path.Join(s.top, s.locate(word))) // a bad pattern finds nothing
		for _, name := range found {
			segments, count := strings.Split(name, "/"), strings.Count(path.Clean(word.String()), "/")+1
			items = append(items, word.as(strings.Join(segments[max(len(segments)-count, 0):], "/")))
		}
	}
	for _, item := range items[:min(len(items), mostRounds)] {
		s.set(iteration.Name.Value, item, place{})
		if s.statements(c.Do); s.endsLoop() {
			return
		}
	}
}

func (s *shell) endsLoop() bool {
	ends := s.leaving > continuing
	if s.leaving <= breaking {
		s.leaving = staying
	}
	if s.mayHaveLeft == continuing {
		s.mayHaveLeft = staying
	}
	return ends
}

// whileLoop goes round for as long as the condition is known to hold, and once more if it may.
func (s *shell) whileLoop(c *syntax.WhileClause) {
	rounds := mostRounds
	if len(c.Cond) == 0 || !strings.Contains(s.written(c.Cond[0]).String(), "$") { // while true
		rounds = 2
	}
	for again := yes; again == yes && rounds > 0; rounds-- {
		if again = s.statements(c.Cond); c.Until {
			again = again.not()
		}
		if s.either(again, func(s *shell) { s.statements(c.Do) }, nothing); s.endsLoop() {
			return
		}
	}
}

func (s *shell) set(name string, value text, at place) {
	v := variable{value: value, at: at, isExported: s.vars[name].isExported || s.vars["-a"].isExported}
	if s.mayHaveLeft != staying {
		v = v.uncertain()
	}
	s.vars[name] = v
}

func (s *shell) assign(a *syntax.Assign) {
	name, at := a.Name.Value, s.written(a.Name).place()
	old := s.vars[name]
	switch {
	case a.Naked:
	case a.Index != nil:
		s.set(name, notWritten("an element of an array", at), at)
	case a.Array != nil:
		var items []text
		if a.Append {
			items = slices.Clone(old.elements())
		}
		for _, element := range a.Array.Elems {
			items = append(items, s.fields([]*syntax.Word{element.Value})...)
		}
		s.vars[name] = variable{value: joinWith(items, " "), items: items}
	case a.Append:
		s.set(name, join(old.value, s.word(a.Value)), at)
	default:
		s.set(name, s.word(a.Value), at)
	}
}

func (v variable) elements() []text {
	if v.items == nil && len(v.value) > 0 {
		return []text{v.value}
	}
	return v.items
}

func (s *shell) declare(c *syntax.DeclClause) {
	exports := c.Variant.Value == "export"
	for _, a := range c.Args {
		var name string
		if a.Name != nil {
			name = a.Name.Value
			if _, isHidden := s.shadowed[name]; c.Variant.Value == "local" && s.shadowed != nil && !isHidden {
				s.shadowed[name] = nil
				if outer, ok := s.vars[name]; ok {
					s.shadowed[name] = &outer
				}
			}
			s.assign(a)
		} else if word := s.word(a.Value); strings.HasPrefix(word.String(), "-") {
			exports = exports || strings.Contains(word.String(), "x")
		} else if key, value, ok := word.cut("="); ok && key.isKnown() {
			name = key.String()
			s.set(name, value, key.place())
		} else {
			s.maySetAny(s.written(a))
		}
		if v, ok := s.vars[name]; ok && exports {
			s.export(name, v.value, v.at)
		}
	}
}
