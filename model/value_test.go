package model_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/model"
)

var mixed = cty.ObjectVal(map[string]cty.Value{
	"a b":    cty.TupleVal([]cty.Value{cty.NumberFloatVal(1.5), cty.UnknownVal(cty.String)}),
	"secret": cty.MapVal(map[string]cty.Value{"hush": cty.True}).Mark("sensitive"),
	"text":   cty.StringVal("\x1b[2J\"${x}\u202e名"),
})

func TestMaskedValueGivesNothingAway(t *testing.T) {
	v := model.Mask(mixed)
	for got, want := range map[string]string{
		v.String():                         `{ "a b" = [1.5, (unknown)], secret = (sensitive), text = "\u001b[2J\"$${x}\u202e名" }`,
		string(v.AppendJSON(nil)):          `{"a b":[1.5,null],"secret":"(sensitive)","text":"\u001b[2J\"${x}\u202e名"}`,
		string(v.AppendUnknownJSON(nil)):   `{"a b":[false,true]}`,
		string(v.AppendSensitiveJSON(nil)): `{"secret":true}`,
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	var paths []string
	for path := range v.Leaves() {
		paths = append(paths, path)
	}
	if got := strings.Join(paths, " "); got != `["a b"][0] ["a b"][1] .secret .text` {
		t.Errorf("leaves: %s", got)
	}
	if revealed := model.Reveal(mixed).AppendJSON(nil); !json.Valid(revealed) || !strings.Contains(string(revealed), `{"hush":true}`) {
		t.Errorf("revealed: %s", revealed)
	}
}

func TestJSONWithFlagsIsItsThreeParts(t *testing.T) {
	nested := func(v cty.Value) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"in": cty.TupleVal([]cty.Value{cty.Zero, v})})
	}
	for _, raw := range []cty.Value{mixed, cty.True, nested(cty.True), nested(cty.DynamicVal), nested(cty.True.Mark("sensitive"))} {
		for _, v := range []model.Value{model.Mask(raw), model.Reveal(raw)} {
			want := fmt.Sprintf(`%s,"unknown":%s,"sensitive":%s`, v.AppendJSON(nil), v.AppendUnknownJSON(nil), v.AppendSensitiveJSON(nil))
			if got := string(v.AppendJSONWithFlags(nil)); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestBriefIsShort(t *testing.T) {
	many := map[string]cty.Value{}
	for i := range 2000 {
		many[fmt.Sprint(i)] = cty.True
	}
	if got := model.Mask(cty.TupleVal([]cty.Value{cty.MapVal(many)})).Brief(40); got != "[{ 2000 keys }]" {
		t.Errorf("got %s", got)
	}
	if got := model.Mask(cty.StringVal("名前名前")).Brief(8); got != `"名前…` {
		t.Errorf("got %s", got)
	}
}

func TestPrintable(t *testing.T) {
	if got := model.Printable("a\x1b]0;x\a\tb\n\u009b\xff名"); got != `a\u001b]0;x\u0007  b\n\u009b`+"\ufffd名" {
		t.Errorf("got %q", got)
	}
}
