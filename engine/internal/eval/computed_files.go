package eval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// fileFunctions gives the function behind each attribute of a local_file. Reading through them holds a guest to the rules of file().
var fileFunctions = map[string]string{
	"content": "file", "content_base64": "filebase64", "id": "filesha1",
	"content_md5": "filemd5", "content_sha1": "filesha1", "content_sha256": "filesha256", "content_sha512": "filesha512",
	"content_base64sha256": "filebase64sha256", "content_base64sha512": "filebase64sha512",
}

func localFile(i *Instance) map[string]Formula {
	formulas := map[string]Formula{}
	for name, function := range fileFunctions {
		if formula, ok := i.formulaOf(function + "(self.filename)"); ok {
			formulas[name] = formula
		}
	}
	return formulas
}

func templateFile(i *Instance) map[string]Formula {
	vars := "{}"
	if written := attribute(i.Written, "vars"); ctyval.IsPresent(written) && !written.IsNull() {
		vars = "{ for name, value in self.vars : name => tostring(value) }"
	}
	rendered := "tostring(templatestring(self.template, " + vars + "))"
	text, ok := i.formulaOf(rendered)
	id, _ := i.formulaOf("sha256(" + rendered + ")") // it fails only if the text does
	if !ok {
		return nil
	}
	return map[string]Formula{"rendered": text, "id": id}
}

// remoteState reads the outputs of a state on the local backend. The file is never shown, and its sensitive outputs stay unknown.
func remoteState(i *Instance) map[string]Formula {
	backend, _ := i.writtenText("backend")
	workspace, known := i.writtenText("workspace")
	settings, defaults := attribute(i.Written, "config"), attribute(i.Written, "defaults")
	if backend != "local" || !known || !i.Written.IsWhollyKnown() || model.HoldsDeclaredSecret(i.Written) || ctyval.IsPresent(settings) && settings.ContainsMarked() {
		return nil
	}
	option := func(name, otherwise string) string {
		if !ctyval.IsPresent(settings) {
			return otherwise
		}
		value, _ := address.Follow(settings, attrPath(name)) // what is not there is empty
		text, _ := textOf(value)
		return cmp.Or(text, otherwise)
	}
	name := option("path", "terraform.tfstate")
	if workspace != "" && workspace != "default" {
		name = path.Join(option("workspace_dir", "terraform.tfstate.d"), workspace, "terraform.tfstate")
	}
	var state struct {
		Version int
		Outputs map[string]struct {
			Value, Type json.RawMessage
			Sensitive   bool
		}
	}
	src, err := i.Cell.Module.Result.Library.Files.ForState().ReadFile(name)
	if err != nil || json.Unmarshal(bytes.TrimPrefix(src, []byte("\ufeff")), &state) != nil || state.Version != 4 {
		return nil
	}
	outputs := map[string]cty.Value{}
	if ctyval.IsPresent(defaults) && !address.IsLeaf(defaults) {
		for step, value := range address.Elements(ctyval.Unmarked(defaults)) {
			outputs[step.Text()] = value.WithSameMarks(defaults)
		}
	}
	isPrivate := i.Cell.Module.Result.Library.Files.IsPrivate(name)
	for name, output := range state.Outputs {
		outputs[name] = cty.DynamicVal
		if ty, err := ctyjson.UnmarshalType(output.Type); err == nil && !output.Sensitive {
			if value, err := ctyjson.Unmarshal(output.Value, ty); err == nil {
				if outputs[name] = value; isPrivate {
					outputs[name] = secret.Hide(value)
				}
			}
		}
	}
	origin := SuppliedOrigin{Kind: model.FromState, Range: i.Cell.Range, Note: "from " + name}
	return map[string]Formula{"outputs": {Value: cty.ObjectVal(outputs), origin: origin}}
}
