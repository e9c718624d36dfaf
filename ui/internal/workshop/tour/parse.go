package tour

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/model/safehcl"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// latestFormat is the last version of the file format. Parse reads the earlier ones too.
const latestFormat = 2

var (
	formatSchema   = schema([]string{"format"}, nil)
	stepSchema     = schema([]string{"text"}, []string{"dir", "var_files", "environment", "state", "layer", "view", "address", "code"})
	checkSchema    = schema([]string{"condition", "message"}, []string{"scope", "var_files", "environment"})
	solutionSchema = schema([]string{"replace", "with"}, nil)
	tourSchema     = schema([]string{"title", "summary"}, []string{"var_files"},
		hcl.BlockHeaderSchema{Type: "step", LabelNames: []string{"title"}}, hcl.BlockHeaderSchema{Type: "exercise"})
	exerciseSchema = schema([]string{"text", "hint", "file"}, []string{"without_findings", "title", "dir", "var_files", "state", "view", "address"},
		hcl.BlockHeaderSchema{Type: "check"}, hcl.BlockHeaderSchema{Type: "solution"})
)

func schema(required, optional []string, blocks ...hcl.BlockHeaderSchema) *hcl.BodySchema {
	body := &hcl.BodySchema{Blocks: blocks}
	for n, name := range slices.Concat(required, optional) {
		body.Attributes = append(body.Attributes, hcl.AttributeSchema{Name: name, Required: n < len(required)})
	}
	return body
}

// Parse reads a tour file. It reports every problem it finds, and returns a
// nil Tour if any is an error. The filename only labels the diagnostics.
func Parse(src []byte, filename string) (*Tour, hcl.Diagnostics) {
	if diags := safehcl.Check(src, filename); diags.HasErrors() {
		return nil, diags
	}
	file, diags := hclsyntax.ParseConfig(src, filename, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}

	d := &decoder{src: src, diags: diags}
	// Another format may differ in anything, so nothing else in it is judged.
	format, body := d.format(file.Body)
	if d.diags.HasErrors() {
		return nil, d.diags
	}
	tour := d.tour(body, format)
	if d.diags.HasErrors() {
		return nil, d.diags
	}
	return tour, d.diags
}

// format gives the format number and the rest of the body.
func (d *decoder) format(body hcl.Body) (int, hcl.Body) {
	content, rest, diags := body.PartialContent(formatSchema)
	d.diags = append(d.diags, diags...)
	attr := content.Attributes["format"]
	n, ok := d.wholeNumber(attr)
	if ok && (n < 1 || n > latestFormat) {
		d.errorf(attr.Expr.Range(), "Unsupported tour format",
			"This tour is in format %d, and this version of tfpeel reads formats 1 to %d. A newer tfpeel may read it.", n, latestFormat)
	}
	return n, rest
}

func (d *decoder) tour(body hcl.Body, format int) *Tour {
	attrs, blocks := d.content(body, tourSchema)
	tour := &Tour{
		Format:   format,
		Lines:    linesOf(body.MissingItemRange(), attrs),
		Title:    d.prose(attrs["title"]),
		Summary:  d.prose(attrs["summary"]),
		VarFiles: d.list(attrs["var_files"], d.pathIn(".")),
	}

	exercises := 0
	for _, block := range blocks {
		if block.Type == "step" {
			attrs, _ := d.content(block.Body, stepSchema)
			tour.Steps = append(tour.Steps, d.step(block, attrs, tour))
			continue
		}
		exercises++
		tour.Steps = append(tour.Steps, d.exercise(block, exercises, tour))
	}
	if len(tour.Steps) == exercises {
		d.errorf(body.MissingItemRange(), "Missing step block", "A tour needs at least one step.")
	}
	if format == 1 && exercises == 1 {
		// Format 1 shows its one exercise last, wherever that is written.
		at := slices.IndexFunc(tour.Steps, func(step Step) bool { return step.Exercise != nil })
		tour.Steps = slices.Concat(tour.Steps[:at], tour.Steps[at+1:], tour.Steps[at:at+1])
	}
	return tour
}

func linesOf(block hcl.Range, attrs hcl.Attributes) Lines {
	lines := Lines{"": block.Start.Line}
	for name, attr := range attrs {
		lines[name] = attr.Range.Start.Line
	}
	return lines
}

// step reads what a step and an exercise have in common.
func (d *decoder) step(block *hcl.Block, attrs hcl.Attributes, tour *Tour) Step {
	step := Step{
		Lines:    linesOf(block.DefRange, attrs),
		Text:     d.prose(attrs["text"]),
		Code:     d.code(attrs["code"]),
		VarFiles: slices.Clone(tour.VarFiles),
		Layer:    LastLayer,
		View:     d.tab(attrs["view"]),
		Address:  one(attrs["address"], d.name),
	}
	if len(block.Labels) > 0 {
		step.Title = d.paragraph(block.Labels[0], block.LabelRanges[0])
	}
	step.Dir = cmp.Or(one(attrs["dir"], d.pathIn(".")), ".")
	d.inputs(&step, attrs)
	if attr := attrs["layer"]; attr != nil {
		if _, isText := attr.Expr.(*hclsyntax.TemplateExpr); isText {
			step.LayerFile = d.pathIn(step.Dir)(attr.Expr)
		} else if layer, ok := d.wholeNumber(attr); ok {
			step.Layer = layer
		}
	}
	return step
}

// inputs reads the var-files and the state of a step or a check, or the environment that takes their place.
func (d *decoder) inputs(step *Step, attrs hcl.Attributes) {
	if attr := attrs["var_files"]; attr != nil {
		step.VarFiles = d.list(attr, d.pathIn(step.Dir))
	}
	step.State = one(attrs["state"], d.pathIn(step.Dir))
	if attr := attrs["environment"]; attr != nil {
		step.Environment, step.VarFiles = d.name(attr.Expr), nil
		if attrs["dir"] != nil || attrs["var_files"] != nil || attrs["state"] != nil {
			d.errorf(attr.NameRange, "Environment with other inputs",
				"An environment brings its own files, so this block cannot have dir, var_files or state.")
		}
	}
}

func (d *decoder) check(block *hcl.Block, exercise Step) Check {
	attrs, _ := d.content(block.Body, checkSchema)
	lines := linesOf(block.DefRange, attrs)
	check := Check{
		Condition: one(attrs["condition"], d.source), Scope: one(attrs["scope"], d.name), Message: d.prose(attrs["message"]),
		Line: lines.Of("condition"),
	}
	if attrs["var_files"] != nil || attrs["environment"] != nil {
		check.Inputs = &Step{Title: exercise.Title, Dir: exercise.Dir, Lines: lines}
		d.inputs(check.Inputs, attrs)
	}
	return check
}

func (d *decoder) exercise(block *hcl.Block, number int, tour *Tour) Step {
	attrs, blocks := d.content(block.Body, exerciseSchema)
	step := d.step(block, attrs, tour)
	step.Title = cmp.Or(d.prose(attrs["title"]), "Exercise")
	if attrs["view"] == nil && attrs["address"] == nil {
		step.View = view.Findings
	}
	exercise := &Exercise{
		Number:          number,
		Hint:            d.prose(attrs["hint"]),
		File:            one(attrs["file"], d.pathIn(step.Dir)),
		WithoutFindings: d.list(attrs["without_findings"], d.name),
	}

	for _, check := range blocks.OfType("check") {
		exercise.Checks = append(exercise.Checks, d.check(check, step))
	}
	if len(exercise.Checks) == 0 && len(exercise.WithoutFindings) == 0 {
		d.errorf(block.DefRange, "Exercise checks nothing",
			"An exercise needs a check block or without_findings, to tell when it is solved.")
	}

	for _, solution := range blocks.OfType("solution") {
		exercise.Solution = append(exercise.Solution, d.edit(solution))
	}
	if len(exercise.Solution) == 0 {
		d.errorf(block.DefRange, "Missing solution block", "An exercise needs at least one solution block.")
	}
	step.Exercise = exercise
	return step
}

func (d *decoder) edit(block *hcl.Block) Edit {
	attrs, _ := d.content(block.Body, solutionSchema)
	replace, ok := d.text(attrs["replace"])
	if ok && replace == "" {
		d.errorf(attrs["replace"].Expr.Range(), "Nothing to replace", "Give some text that is in the file exactly once.")
	}
	with, _ := d.text(attrs["with"])
	return Edit{Replace: replace, With: with, Line: linesOf(block.DefRange, attrs).Of("replace")}
}
