package redact

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
)

var (
	// assigned matches up to the value of NAME: VALUE, NAME=VALUE and NAME := VALUE.
	assigned = lazy.Pattern(`([\w-]+)["']?[ \t]*(?:[:?]?=|:)[ \t]*`)
	// reference matches a value that only names a secret, as in ${{ secrets.KEY }}, $KEY and ((key)).
	reference = lazy.Pattern(`^["']?(\$\{\{[^}']*\}\}|\$[{(]?[\w.]+[})]?|\(\([^)]*\)\))?["']?\s*$`)
)

// InPipelines finds in a pipeline's files, besides the known ranges, what any job assigns to a
// sensitive variable of the root or to a name that speaks of a secret.
func InPipelines(reader files.Reader, names []string, root *config.Module, known []hcl.Range) *Ranges {
	r := &Ranges{}
	for _, at := range known {
		r.add(at)
	}
	for _, name := range names {
		src, _ := reader.Cached(name) // one that was not read is not shown
		r.tokens(hcl.Range{Filename: name, End: hcl.Pos{Byte: len(src)}}, reader)
		start, blockIndent := 0, -1
		for line := range strings.Lines(string(src)) {
			indent, end := len(line)-len(strings.TrimLeft(line, " \t")), start+len(strings.TrimRight(line, "\r\n"))
			if blockIndent >= 0 && (indent > blockIndent || strings.TrimSpace(line) == "") { // the lines under "password: |"
				r.addBytes(name, start+indent, end)
			} else if from := secretStart(line, root); from < 0 {
				blockIndent = -1
			} else {
				r.addBytes(name, start+from, end)
				blockIndent = indent
			}
			start += len(line)
		}
	}
	return r.merge()
}

// secretStart gives the offset of the first secret value that a line assigns, or -1.
func secretStart(line string, root *config.Module) int {
	for _, match := range assigned().FindAllStringSubmatchIndex(line, -1) {
		key := line[match[2]:match[3]]
		isSecret := IsSecret(root.Decl("var."+strings.TrimPrefix(key, "TF_VAR_"))) || secret.IsName(key)
		if isSecret && !reference().MatchString(line[match[1]:]) {
			return match[1]
		}
	}
	return -1
}
