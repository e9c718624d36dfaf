package trace

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/datafile"
)

// document carries a path across a decoder. For yamldecode(file("f")).a, the walk
// goes on to the whole text, and the file's rule then looks for .a in it.
type document struct {
	format funcs.Format
	path   address.Path
	value  cty.Value
}

type documentKey struct {
	format funcs.Format
	file   string
}

func (v invocation) decoded(path address.Path) {
	part, _ := address.Follow(v.result, path) // the path was matched
	if n := len(path); n > 1 && path[n-1].Kind == address.KeyOf {
		part = cty.StringVal(path[n-2].Text())
	}
	inner := v.computed()
	inner.document = &document{v.function.Format, path, part}
	inner.argument(v.args[0], nil)
}

// serialized sees through a value that is encoded only to be decoded again.
func (v invocation) serialized(address.Path) bool {
	if v.document == nil || v.document.format == funcs.CSV {
		return false
	}
	v.note("")
	v.computed().argument(v.args[0], v.document.path)
	return true
}

func (v invocation) file(address.Path) {
	files := v.Run.Files
	written, _ := v.text(v.args[0].Node) // the call succeeded
	name := files.Name(written)
	src, _ := files.Cached(name)
	at, value := v.wholeFiles.get(name, func() hcl.Range { return datafile.WholeFile(src, name) }), v.result
	if v.document != nil && v.function.Flow == funcs.FileText {
		format := v.document.format
		find := v.documents.get(documentKey{format, name}, func() datafile.Locator { return datafile.Open(format, src, name) })
		at, value = find(v.document.path), v.document.value
	}
	if v.Value(v.args[0].Node).IsMarked() { // the name itself is the secret
		at = hcl.RangeBetween(v.e.NameRange, v.e.CloseParenRange)
	}
	v.origin(at, value)
	v.chosenBy(v.args[0])
}
