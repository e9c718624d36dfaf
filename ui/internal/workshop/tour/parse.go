package tour

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/model/safehcl"
)

// format is the one version of the file format that Parse reads.
const format = 1

var (
	formatSchema   = schema([]string{"format"}, nil)
	stepSchema     = schema([]string{"text"}, []string{"dir", "var_files", "environment", "state", "layer", "view", "address"})
	checkSchema    = schema([]string{"condition", "message"}, nil)
	solutionSchema = schema([]string{"replace", "with"}, nil)
	tourSchema     = schema([]string{"title", "summary"}, []string{"var_files"},
		hcl.BlockHeaderSchema{Type: "step", LabelNames: []string{"title"}}, hcl.BlockHeaderSchema{Type: "exercise"})
	exerciseSchema = schema([]string{"text", "hint", "file"}, []string{"without_findings"},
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
	body := d.format(file.Body)
	if d.diags.HasErrors() {
		return nil, d.diags
	}
	tour := d.tour(body)
	if d.diags.HasErrors() {
		return nil, d.diags
	}
	return tour, d.diags
}

// format checks the format number and returns the rest of the body.
func (d *decoder) format(body hcl.Body) hcl.Body {
	content, rest, diags := body.PartialContent(formatSchema)
	d.diags = append(d.diags, diags...)
	attr := content.Attributes["format"]
	if n, ok := d.wholeNumber(attr); ok && n != format {
		d.errorf(attr.Expr.Range(), "Unsupported tour format",
			"This tour is in format %d, and this version of tfpeel reads format %d. A newer tfpeel may read it.", n, format)
	}
	return rest
}

func (d *decoder) tour(body hcl.Body) *Tour {
	attrs, blocks := d.content(body, tourSchema)
	tour := &Tour{
		Title:    d.prose(attrs["title"]),
		Summary:  d.prose(attrs["summary"]),
		VarFiles: d.list(attrs["var_files"], d.pathIn(".")),
	}

	for _, block := range blocks.OfType("step") {
		tour.Steps = append(tour.Steps, d.step(block, tour.VarFiles))
	}
	if len(tour.Steps) == 0 {
		d.errorf(body.MissingItemRange(), "Missing step block", "A tour needs at least one step.")
	}

	exercises := blocks.OfType("exercise")
	if len(exercises) == 0 {
		d.errorf(body.MissingItemRange(), "Missing exercise block", "A tour ends in one exercise.")
		return tour
	}
	tour.Exercise = d.exercise(exercises[0])
	for _, extra := range exercises[1:] {
		d.errorf(extra.DefRange, "Duplicate exercise block",
			"A tour has one exercise, and this one's is on line %d.", exercises[0].DefRange.Start.Line)
	}
	return tour
}

func (d *decoder) step(block *hcl.Block, varFiles []string) Step {
	attrs, _ := d.content(block.Body, stepSchema)
	step := Step{
		Title:    d.paragraph(block.Labels[0], block.LabelRanges[0]),
		Text:     d.prose(attrs["text"]),
		VarFiles: slices.Clone(varFiles),
		Layer:    LastLayer,
		View:     d.tab(attrs["view"]),
		Address:  one(attrs["address"], d.name),
	}
	step.Dir = cmp.Or(one(attrs["dir"], d.pathIn(".")), ".")
	if attr := attrs["var_files"]; attr != nil {
		step.VarFiles = d.list(attr, d.pathIn(step.Dir))
	}
	step.State = one(attrs["state"], d.pathIn(step.Dir))
	if attr := attrs["environment"]; attr != nil {
		step.Environment, step.VarFiles = d.name(attr.Expr), nil
		if attrs["dir"] != nil || attrs["var_files"] != nil || attrs["state"] != nil {
			d.errorf(attr.NameRange, "Environment with other inputs",
				"An environment brings its own files, so this step cannot have dir, var_files or state.")
		}
	}
	if layer, ok := d.wholeNumber(attrs["layer"]); ok {
		step.Layer = layer
	}
	return step
}

func (d *decoder) exercise(block *hcl.Block) Exercise {
	attrs, blocks := d.content(block.Body, exerciseSchema)
	exercise := Exercise{
		Text:            d.prose(attrs["text"]),
		Hint:            d.prose(attrs["hint"]),
		File:            one(attrs["file"], d.pathIn(".")),
		WithoutFindings: d.list(attrs["without_findings"], d.name),
	}

	for _, check := range blocks.OfType("check") {
		attrs, _ := d.content(check.Body, checkSchema)
		exercise.Checks = append(exercise.Checks, Check{Condition: one(attrs["condition"], d.source), Message: d.prose(attrs["message"])})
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
	return exercise
}

func (d *decoder) edit(block *hcl.Block) Edit {
	attrs, _ := d.content(block.Body, solutionSchema)
	replace, ok := d.text(attrs["replace"])
	if ok && replace == "" {
		d.errorf(attrs["replace"].Expr.Range(), "Nothing to replace", "Give some text that is in the file exactly once.")
	}
	with, _ := d.text(attrs["with"])
	return Edit{Replace: replace, With: with}
}
