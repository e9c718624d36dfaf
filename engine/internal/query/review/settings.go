package review

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/model"
)

// Unit is what Terragrunt does around one side's module.
type Unit struct {
	// Settings holds all that the evaluation does not show, by names such as remote_state.config.key.
	Settings  map[string]expr.Expr
	NotLoaded bool
}

const unitModule = "the unit's module"

// mildStateSettings change how a state is locked, encrypted or set up, and not which one it is.
var mildStateSettings = []string{
	"encrypt", "kms_key_id", "acl", "dynamodb_table", "use_lockfile", "max_retries", "use_azuread_auth", "use_oidc", "generate", "disable_init",
}

// settingGaps compares what lies around the resources: the state, the versions of providers, and what Terragrunt does.
func (p *predictor) settingGaps(oldUnit, nowUnit Unit) (gaps []model.Gap) {
	if p.base.Query == nil || p.head.Query == nil {
		if oldUnit.NotLoaded || nowUnit.NotLoaded {
			gaps = append(gaps, model.Gap{Address: unitModule, Reason: "it is not loaded", Mend: loadAdvice, Edited: true, Harmless: p.base.Query == nil})
		}
		return gaps
	}
	before, after := p.base.settings(oldUnit), p.head.settings(nowUnit)
	var state, ofUnit []string
	for _, key := range differingKeys(before, after) {
		dir, name, _ := strings.Cut(key, "\x00")
		words := strings.Split(name, ".")
		_, was := before[key]
		_, is := after[key]
		switch {
		case slices.Contains([]string{"backend", "cloud", "remote_state", "workspace", "encryption"}, words[0]):
			state = append(state, words[len(words)-1])
		case dir == "":
			if words[0] != "dependency" || was && is { // the inputs show what one that comes or goes does
				ofUnit = append(ofUnit, name)
			}
		case !p.base.hasModuleIn(dir) || !p.head.hasModuleIn(dir):
		case words[0] != "required_providers" || len(words) == 1:
			gaps = append(gaps, model.Gap{Address: name, Reason: "what it does is not known offline", Edited: true, Harmless: name == "required_version"})
		case was && is || p.base.mayUse(words[1]) && p.head.mayUse(words[1]):
			gap := model.Gap{Address: "provider." + words[1], Reason: "what another version or source does is not known offline", Edited: true}
			// A lock file holds the version, and a change to it is named by itself.
			gap.Harmless = words[len(words)-1] != "source" && len(p.base.Show.Unmasked(".terraform.lock.hcl")) > 0
			gaps = append(gaps, gap)
		}
	}
	gaps = slices.CompactFunc(gaps, func(a, b model.Gap) bool { return a.Address == b.Address })
	if len(state) > 0 {
		gaps = append(gaps, p.stateGap(state))
	}
	if p.base.hasUnknownFile() || p.head.hasUnknownFile() {
		edited := p.base.hasUnknownFile() != p.head.hasUnknownFile() || p.namedValuesDiffer()
		gaps = append(gaps, model.Gap{Address: "a generated file", Reason: "what it declares is not known offline", Mend: "tfpeel unknowns lists what to assume", Edited: edited})
	}
	switch {
	case oldUnit.NotLoaded || nowUnit.NotLoaded:
		edited := len(ofUnit) > 0 || oldUnit.NotLoaded != nowUnit.NotLoaded
		gaps = append(gaps, model.Gap{Address: unitModule, Reason: "it is not loaded", Mend: loadAdvice, Edited: edited})
	case len(ofUnit) > 0:
		gaps = append(gaps, model.Gap{Address: "the unit", Reason: "a change to " + model.Some(ofUnit, 4) + " may change what Terragrunt runs", Edited: true})
	}
	return gaps
}

func (s *side) hasUnknownFile() bool {
	return s.Result.Root.HasSyntaxError && !s.Result.Config.HasSyntaxError
}

// namedValuesDiffer reports whether a variable or a local that both roots have, and so an unknown file may read, changes.
func (p *predictor) namedValuesDiffer() bool {
	identify := func(s *side, cell *eval.Cell) string {
		if cell.Kind == model.BlockLocal && cell.Expr != nil {
			return s.Namer.Of(s.Trace.In(cell.Module, cell.Expr)).Digest()
		}
		return fingerprint(cell.Value)
	}
	return slices.ContainsFunc(p.head.Result.Root.Decls, func(decl *config.Decl) bool {
		old, isNamed := p.base.Result.Root.Cell(decl.Key), decl.Kind == model.BlockVariable || decl.Kind == model.BlockLocal
		return isNamed && old != nil && identify(p.base, old) != identify(p.head, p.head.Result.Root.Cell(decl.Key))
	})
}

func (p *predictor) stateGap(changed []string) model.Gap {
	changed = slices.Compact(slices.Sorted(slices.Values(changed)))
	gap := model.Gap{Address: "the state", Reason: "its backend changes in " + model.Some(changed, 4), Edited: true, Harmless: allAmong(changed, mildStateSettings)}
	if !gap.Harmless {
		gap.Reason += "; another state abandons every instance, unless they are migrated"
		gap.Instances = compare.Each(p.base.Managed, func(old *eval.Instance) string { return old.Address })
	}
	return gap
}

func (s *side) hasModuleIn(dir string) bool {
	return slices.ContainsFunc(s.Run.Files.Paths(), func(name string) bool { return path.Dir(s.Run.Files.Name("/"+name)) == dir })
}

func (s *side) mayUse(provider string) bool {
	return len(s.Unexpanded) > 0 || slices.ContainsFunc(s.Managed, func(i *eval.Instance) bool { return i.Cell.ProviderRef.Name == provider })
}

// settings gives a fingerprint of each setting, by its folder, a zero byte and its name. Those of a unit have no folder.
func (s *side) settings(unit Unit) map[string]string {
	all := map[string]string{"\x00workspace": s.Result.Workspace}
	for name, e := range unit.Settings {
		all["\x00"+name] = s.Namer.Of(s.Trace.In(s.Result.Root, e)).Digest()
	}
	for _, layer := range s.Result.Stack {
		for i := 0; unit.NotLoaded && i < len(layer.Settings); i++ {
			all["\x00var."+layer.Settings[i].Name] = fingerprint(layer.Settings[i].Value)
		}
	}
	need := func(blockType string, text []byte) syntax.Need {
		return syntax.Need{Whole: blockType == "terraform" || blockType == "provider" && bytes.Contains(text, []byte("version"))}
	}
	for _, file := range s.Run.Files.Paths() {
		src, isRead := s.Run.Files.Cached("/" + file)
		if extension := path.Ext(strings.TrimSuffix(file, ".json")); !isRead || extension != ".tf" && extension != ".tofu" {
			continue
		}
		if bytes.Count(src, []byte("terraform")) == bytes.Count(src, []byte("terraform_")) && !bytes.Contains(src, []byte("provider")) {
			continue
		}
		flat := flattener{s, src, all, path.Dir(s.Run.Files.Name("/" + file))}
		blocks, _ := syntax.ParseOutline(src, file, need) // a syntax error is a gap of its own
		for _, block := range blocks {
			switch {
			case block.Body == nil:
			case block.Type == "terraform":
				flat.body("", block.Body)
			case block.Type == "provider" && len(block.Labels) == 1 && block.Body.Attributes["version"] != nil:
				flat.value("required_providers."+block.Labels[0]+".version", block.Body.Attributes["version"].Expr)
			}
		}
	}
	return all
}

// flattener adds the settings of one file's terraform blocks, under names such as backend.s3.key.
type flattener struct {
	*side
	src []byte
	all map[string]string
	dir string
}

func (f flattener) add(name, value string) {
	if strings.HasPrefix(name, "backend.") || strings.HasPrefix(name, "cloud.") {
		f.all["\x00"+name] += value // the state is the same wherever the root's files are
	} else {
		f.all[f.dir+"\x00"+name] += value
	}
}

func (f flattener) body(prefix string, body *hclsyntax.Body) {
	for name, attribute := range body.Attributes {
		f.value(prefix+name, attribute.Expr)
	}
	for _, block := range body.Blocks {
		name := prefix + strings.Join(append([]string{block.Type}, block.Labels...), ".")
		if block.Type == "backend" && name != "backend.local" || block.Type == "cloud" {
			f.add(name+".type", "")
		}
		if block.Body != nil {
			f.body(name+".", block.Body)
		}
	}
}

func (f flattener) value(name string, e hclsyntax.Expression) {
	if object, ok := e.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if key, _ := item.KeyExpr.Value(nil); textOf(key) != "configuration_aliases" { // one that needs variables has no text
				f.value(name+"."+textOf(key), item.ValueExpr)
			}
		}
		return
	}
	if value, diags := e.Value(nil); !diags.HasErrors() && value.IsWhollyKnown() {
		f.add(name, fingerprint(value))
		return
	}
	f.add(name, string(e.Range().SliceBytes(f.src)))
	for _, reference := range e.Variables() { // OpenTofu lets a backend read variables and locals
		if len(reference) > 1 {
			if cell := f.Result.Root.Cell(reference.RootName() + "." + address.FromTraverser(reference[1]).Name); cell != nil {
				f.add(name, fingerprint(cell.Value))
			}
		}
	}
}
