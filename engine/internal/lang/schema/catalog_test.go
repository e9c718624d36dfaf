package schema

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

func document(block string) string {
	return `{"format_version": "1.0", "provider_schemas": {"example.com/x/acme":
		{"resource_schemas": {"acme_rocket": {"block": ` + block + `}}}}}`
}

const rocket = `{
	"attributes": {
		"stages": {"optional": true, "nested_type": {"nesting_mode": "list", "attributes": {
			"fuel": {"type": "string", "required": true},
			"code": {"type": "number", "optional": true, "sensitive": true}}}}},
	"block_types": {
		"nose":  {"nesting_mode": "group", "block": {}},
		"fin":   {"nesting_mode": "set", "min_items": 3, "max_items": 4, "block": {}},
		"seat":  {"nesting_mode": "map", "block": {}},
		"cargo": {"nesting_mode": "list", "block": {"attributes": {"item": {"type": "dynamic"}}}}}}`

func parseRocket(t *testing.T) (*Catalog, *Block) {
	t.Helper()
	c, err := Parse([]byte("\ufeff" + document(rocket)))
	if err != nil {
		t.Fatal(err)
	}
	block, exact := c.Lookup("acme", Managed, "acme_rocket")
	if block == nil || !exact {
		t.Fatalf("block = %v, exact = %t", block, exact)
	}
	return c, block
}

func TestParseReplacesTheBundle(t *testing.T) {
	c, _ := parseRocket(t)
	if block, exact := c.Lookup("acme", Data, "acme_rocket"); block != nil || !exact || !c.Covers("acme") {
		t.Error("a missing type of a given provider is not an error")
	}
	if block, exact := c.Lookup("aws", Managed, "aws_instance"); block != nil || exact || c.Covers("aws") {
		t.Error("the bundle shows through")
	}
	if block, exact := c.Lookup("terraform", Managed, "terraform_data"); block == nil || !exact {
		t.Error("the built-in provider is missing")
	}
}

func TestImpliedType(t *testing.T) {
	_, block := parseRocket(t)
	want := cty.Object(map[string]cty.Type{
		"stages": cty.List(cty.Object(map[string]cty.Type{"fuel": cty.String, "code": cty.Number})),
		"nose":   cty.EmptyObject,
		"fin":    cty.Set(cty.EmptyObject),
		"seat":   cty.Map(cty.EmptyObject),
		"cargo":  cty.DynamicPseudoType,
	})
	if got := block.ImpliedType(); !got.Equals(want) {
		t.Errorf("got %#v", got)
	}
}

func TestNestedAttribute(t *testing.T) {
	_, block := parseRocket(t)
	stages := block.Attributes["stages"]
	if !stages.Nested.Attributes["code"].Sensitive {
		t.Error("code is not sensitive")
	}
	for name, valid := range map[string]bool{"fuel": true, "code": false} {
		written := cty.TupleVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{name: cty.StringVal("1")})})
		if _, err := convert.Convert(written, stages.Type); (err == nil) != valid {
			t.Errorf("with only %s: %v", name, err)
		}
	}
}

func TestParseErrors(t *testing.T) {
	typed := func(ty string) string { return document(`{"attributes": {"a": {"type": ` + ty + `}}}`) }
	tests := []struct{ src, want string }{
		{``, "not the output of"},
		{`{}`, "not the output of"},
		{`{"format_version": "1.2", "terraform_version": "1.9.0"}`, "not the output of"},
		{`{"format_version": "2.0"}`, "too new"},
		{document(`{"attributes": {"a": {}}}`), "no type"},
		{document(`{"block_types": {"b": {"nesting_mode": "ring"}}}`), `"ring"`},
		{typed(`"text"`), `acme_rocket: attribute "a"`},
		{typed(`null`), `acme_rocket: attribute "a"`},
		{typed(`["list", null]`), `acme_rocket: attribute "a"`},
		{typed(`["object", {}, ["b"]]`), `acme_rocket: attribute "a"`},
	}
	for _, tt := range tests {
		if _, err := Parse([]byte(tt.src)); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("Parse(%s) = %v, want %q", tt.src, err, tt.want)
		}
	}
}
