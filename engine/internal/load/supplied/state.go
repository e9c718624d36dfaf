package supplied

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/moves"
	"github.com/tfpeel/tfpeel/model"
)

// State holds the objects of instances, by address.
type State map[string]Object

// Object is an instance as a state or a plan has it.
type Object struct {
	// Value holds its attributes, with the marks that are recorded.
	Value cty.Value
	// LacksTypes is set for the output of "show -json", which leaves out the types of attributes that may have any.
	LacksTypes bool
}

// stateFile covers a state file, and "show -json" of a state or of a plan.
// The attributes are of any shape, and are read as generic JSON.
type stateFile struct {
	Version int `json:"version"`
	// Encrypted is set by OpenTofu, and SOPS by the tool of that name.
	Encrypted json.RawMessage `json:"encrypted_data"`
	SOPS      json.RawMessage `json:"sops"`
	Resources []struct {
		Module, Mode, Type, Name string
		Instances                []storedInstance
	} `json:"resources"`

	FormatVersion string       `json:"format_version"`
	Values        *shownValues `json:"values"`
	PriorState    struct {
		Values *shownValues `json:"values"`
	} `json:"prior_state"`
}

type storedInstance struct {
	IndexKey   any                        `json:"index_key"`
	Deposed    string                     `json:"deposed"`
	Status     string                     `json:"status"`
	Attributes map[string]json.RawMessage `json:"attributes"`
	Sensitive  [][]struct {
		Value any `json:"value"`
	} `json:"sensitive_attributes"`
}

type shownValues struct {
	Root shownModule `json:"root_module"`
}

type shownModule struct {
	Resources []struct {
		Address   string         `json:"address"`
		Deposed   string         `json:"deposed_key"`
		Tainted   bool           `json:"tainted"`
		Values    map[string]any `json:"values"`
		Sensitive any            `json:"sensitive_values"`
	} `json:"resources"`
	Children []shownModule `json:"child_modules"`
}

// ParseState reads a state file or the output of "show -json". It leaves out
// tainted instances, which a plan replaces.
func ParseState(src []byte) (State, error) {
	var file stateFile
	err := DecodeJSON(src, &file)
	major, _, _ := strings.Cut(file.FormatVersion, ".")
	switch {
	case bytes.HasPrefix(src, []byte("PK\x03\x04")):
		return nil, errors.New(`this is a binary plan; give the output of "terraform show -json" on it`)
	case file.Encrypted != nil:
		return nil, errors.New(`this is encrypted by OpenTofu; give the output of "tofu show -json"`)
	case file.SOPS != nil:
		return nil, errors.New(`this is encrypted by SOPS; give the output of "sops -d"`)
	case major != "" && major != "0" && major != "1":
		return nil, fmt.Errorf("its format_version is %.20q, and this tfpeel reads only up to 1.x", file.FormatVersion)
	case file.Version > 4:
		return nil, fmt.Errorf("this state is of version %d, and this tfpeel reads only version 4", file.Version)
	case err != nil || file.Version != 4 && file.FormatVersion == "":
		return nil, errors.New(`neither a version 4 state file nor the output of "show -json"`)
	}
	state := State{}
	for _, resource := range file.Resources {
		name := resource.Type + "." + resource.Name
		if resource.Mode == "data" {
			name = "data." + name
		}
		name = strings.TrimPrefix(resource.Module+"."+name, ".")
		for _, instance := range resource.Instances {
			if instance.Deposed == "" && instance.Status != "tainted" {
				state[name+instance.key()] = Object{Value: instance.value(resource.Type)}
			}
		}
	}
	for _, values := range []*shownValues{file.PriorState.Values, file.Values} {
		if values != nil {
			state.addShown(values.Root)
		}
	}
	return state, nil
}

// DecodeJSON reads JSON with exact numbers. It may be UTF-16, as PowerShell's > writes it.
func DecodeJSON(src []byte, into any) error {
	decoder := json.NewDecoder(transform.NewReader(bytes.NewReader(src), unicode.BOMOverride(transform.Nop)))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// Moved gives the state with each instance where the configuration's moved blocks put it.
func (s State) Moved(c *config.Config) State {
	moved := maps.Clone(s)
	for from, move := range moves.Apply(c, slices.Collect(maps.Keys(s))) {
		moved[move.To] = s[from]
		delete(moved, from)
	}
	return moved
}

func (s State) addShown(module shownModule) {
	for _, resource := range module.Resources {
		if resource.Deposed == "" && !resource.Tainted {
			s[resource.Address] = Object{Value: FromJSON(resource.Values, nil, resource.Sensitive), LacksTypes: true}
		}
	}
	for _, child := range module.Children {
		s.addShown(child)
	}
}

func (i storedInstance) key() string {
	switch key := i.IndexKey.(type) {
	case string:
		return "[" + model.Quote(key) + "]"
	case json.Number:
		return "[" + key.String() + "]"
	default:
		return ""
	}
}

func (i storedInstance) value(resourceType string) cty.Value {
	flags := map[string]any{}
	for _, path := range i.Sensitive {
		at := flags
		for n, step := range path {
			if typed, ok := step.Value.(map[string]any); ok { // a key is wrapped, and an attribute's name is not
				step.Value = typed["value"]
			}
			name := FromJSON(step.Value, nil, nil)
			if !name.Type().IsPrimitiveType() || at[expr.Text(name)] == true {
				break
			}
			if n == len(path)-1 {
				at[expr.Text(name)] = true
				break
			}
			inner, ok := at[expr.Text(name)].(map[string]any)
			if !ok {
				inner = map[string]any{}
				at[expr.Text(name)] = inner
			}
			at = inner
		}
	}
	attrs := make(map[string]cty.Value, len(i.Attributes))
	for name, src := range i.Attributes {
		content, ty := unwrap(src, resourceType)
		var generic any
		_ = DecodeJSON(content, &generic) // it was parsed with the file
		attrs[name] = FromJSON(generic, nil, flags[name])
		if typed, err := fastcty.Convert(attrs[name], ty); err == nil {
			attrs[name] = typed
		}
	}
	return cty.ObjectVal(attrs)
}

// unwrap opens the {"value": …, "type": …} in which a state file keeps an attribute that may have any type.
// A map with those two keys is written in sorted order, and its "type" is a text.
func unwrap(src json.RawMessage, resourceType string) (json.RawMessage, cty.Type) {
	var parts map[string]json.RawMessage
	if json.Unmarshal(src, &parts) != nil || len(parts) != 2 || parts["value"] == nil {
		return src, cty.DynamicPseudoType
	}
	ty, err := schema.ParseType(string(parts["type"]))
	isSorted := bytes.HasPrefix(bytes.TrimLeft(src, "{ \t\r\n"), []byte(`"type"`))
	if err != nil || isSorted && ty.IsPrimitiveType() && !strings.HasPrefix(resourceType, "terraform_") {
		return src, cty.DynamicPseudoType
	}
	return parts["value"], ty
}

// FromJSON converts generic JSON. The other two have its structure, with true at each part that is unknown or sensitive.
func FromJSON(v, unknown, sensitive any) cty.Value {
	flagsOf := func(flags any, i int) any {
		if list, ok := flags.([]any); ok && i < len(list) {
			return list[i]
		}
		named, _ := flags.(map[string]any) // as a state file's paths give them
		return named[strconv.Itoa(i)]
	}
	value := cty.NullVal(cty.DynamicPseudoType)
	switch v := v.(type) {
	case string:
		value = cty.StringVal(v)
	case bool:
		value = cty.BoolVal(v)
	case json.Number:
		value = cty.DynamicVal
		if number, err := cty.ParseNumberVal(v.String()); err == nil && !fastcty.OutOfRange(number) {
			value = number
		}
	case []any:
		parts := make([]cty.Value, len(v))
		for i, part := range v {
			parts[i] = FromJSON(part, flagsOf(unknown, i), flagsOf(sensitive, i))
		}
		value = cty.TupleVal(parts)
	case map[string]any:
		unknowns, _ := unknown.(map[string]any) // nil has no flags
		secrets, _ := sensitive.(map[string]any)
		parts := make(map[string]cty.Value, len(v))
		for _, names := range []map[string]any{v, unknowns} {
			for name := range names {
				if _, done := parts[name]; !done {
					parts[name] = FromJSON(v[name], unknowns[name], secrets[name])
				}
			}
		}
		value = cty.ObjectVal(parts)
	}
	if unknown == true {
		value = cty.DynamicVal
	}
	if sensitive == true {
		return value.Mark(funcs.Sensitive)
	}
	return value
}
