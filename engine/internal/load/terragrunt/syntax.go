package terragrunt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// blockSyntax is what a type of block may hold. The lists are separated by spaces.
type blockSyntax struct {
	required, optional, blocks string
	// labelled is set if it takes a name. A body may hold only one block of any other type.
	labelled bool
}

const hookOptions = "if run_on_error suppress_stdout working_dir"

// syntaxOf is by block type, and has the file itself under "". It allows what Terragrunt 1.0 or 1.1 does.
var syntaxOf = map[string]blockSyntax{
	"": {
		optional: "inputs generate remote_state download_dir prevent_destroy terraform_binary terraform_version_constraint " +
			"terragrunt_version_constraint iam_role iam_assume_role_duration iam_assume_role_session_name iam_web_identity_token",
		blocks: "catalog dependencies dependency engine errors exclude feature generate include locals remote_state terraform",
	},
	"catalog":      {required: "urls", optional: "default_template no_hooks no_shell"},
	"dependencies": {required: "paths"},
	"dependency": {labelled: true, blocks: "expansion", optional: "config_path enabled skip_outputs mock_outputs " +
		"mock_outputs_allowed_terraform_commands mock_outputs_merge_with_state mock_outputs_merge_strategy_with_state"},
	"expansion": {optional: "count for_each"},
	"engine":    {required: "source", optional: "meta type version"},
	"errors":    {blocks: "ignore retry"},
	"ignore":    {labelled: true, required: "ignorable_errors", optional: "message signals"},
	"retry":     {labelled: true, required: "retryable_errors max_attempts sleep_interval_sec"},
	"exclude":   {required: "if actions", optional: "exclude_dependencies no_run"},
	"feature":   {labelled: true, required: "default"},
	"generate": {labelled: true, // Unit.generate requires the first three, of the argument form too
		optional: "path if_exists contents comment_prefix disable disable_signature hcl_fmt if_disabled mutable"},
	"include":      {labelled: true, required: "path", optional: "expose merge_strategy"},
	"remote_state": {required: "backend config", optional: "disable_dependency_optimization disable_init encryption generate"},
	"terraform": {blocks: "after_hook before_hook error_hook extra_arguments",
		optional: "source version mutable update_source_with_cas include_in_copy exclude_from_copy copy_terraform_lock_file"},
	"extra_arguments": {labelled: true, required: "commands", optional: "arguments env_vars optional_var_files required_var_files"},
	"after_hook":      {labelled: true, required: "commands execute", optional: hookOptions},
	"before_hook":     {labelled: true, required: "commands execute", optional: hookOptions},
	"error_hook":      {labelled: true, required: "commands execute on_errors", optional: "suppress_stdout working_dir"},
}

// replacedBy names the block that took the place of each argument that Terragrunt dropped before 1.0.
var replacedBy = map[string]string{
	"skip": "exclude", "retryable_errors": "errors", "retry_max_attempts": "errors", "retry_sleep_interval_sec": "errors",
}

func (s blockSyntax) schema() *hcl.BodySchema {
	schema := &hcl.BodySchema{}
	required := strings.Fields(s.required)
	for i, name := range slices.Concat(required, strings.Fields(s.optional)) {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name, Required: i < len(required)})
	}
	for name := range strings.FieldsSeq(s.blocks) {
		header := hcl.BlockHeaderSchema{Type: name}
		if syntaxOf[name].labelled {
			header.LabelNames = []string{"name"}
		}
		schema.Blocks = append(schema.Blocks, header)
	}
	return schema
}

// check reports the arguments and blocks that Terragrunt refuses in the body of a type of block.
func (f *file) check(blockType string, body *hclsyntax.Body) {
	allowed, ok := syntaxOf[blockType]
	if !ok {
		return
	}
	checked := *body
	checked.Blocks = slices.Clone(body.Blocks)
	for i, block := range body.Blocks {
		if block.Type == "include" && len(block.Labels) == 0 { // its name may be left out
			named := *block
			named.Labels, named.LabelRanges = []string{""}, []hcl.Range{block.TypeRange}
			checked.Blocks[i] = &named
		}
	}
	content, diags := checked.Content(allowed.schema())
	slices.SortStableFunc(diags, func(a, b *hcl.Diagnostic) int { return a.Subject.Start.Byte - b.Subject.Start.Byte })
	for _, diag := range diags {
		for name, block := range replacedBy {
			if attr := body.Attributes[name]; attr != nil && blockType == "" && attr.NameRange == *diag.Subject {
				diag.Detail += " Terragrunt 1.0 has the " + block + " block in its place."
			}
		}
	}
	f.report(diags...)
	seen := map[string]bool{}
	for _, block := range content.Blocks {
		if seen[block.Type] && !syntaxOf[block.Type].labelled {
			f.errorf(block.DefRange, "Duplicate "+block.Type+" block", "Terragrunt allows only one here. Join the two.")
		}
		seen[block.Type] = true
		f.check(block.Type, block.Body.(*hclsyntax.Body))
	}
}

// readJSONBlocks turns the properties of a JSON body that stand for blocks into blocks.
func (f *file) readJSONBlocks(blockType string, body *hclsyntax.Body) {
	allowed := syntaxOf[blockType]
	for _, attr := range syntax.Attributes(body) {
		if !slices.Contains(strings.Fields(allowed.blocks), attr.Name) || slices.Contains(strings.Fields(allowed.optional), attr.Name) {
			continue
		}
		labels := 0
		if syntaxOf[attr.Name].labelled {
			labels = 1
		}
		blocks, diags := syntax.JSONBlocks(attr, labels)
		if attr.Name == "include" && diags.HasErrors() { // its name may be left out
			blocks, diags = syntax.JSONBlocks(attr, 0)
		}
		f.report(diags...)
		delete(body.Attributes, attr.Name)
		for _, block := range blocks {
			f.readJSONBlocks(block.Type, block.Body)
		}
		body.Blocks = append(body.Blocks, blocks...)
	}
}
