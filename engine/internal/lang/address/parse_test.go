package address

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		`module.m["a.b"].x[0].y`: `module.m["a.b"].x[0].y`,
		`a[web]`:                 `a["web"]`,
		`a[007]`:                 `a["007"]`,
		`a["q\"]\n"]`:            `a["q\"]\n"]`,
		`a["$${x}"]`:             `a["$${x}"]`,
		`data.t.*.名前`:            `data.t.*.名前`,
	} {
		if path, err := Parse(text); err != nil || path.Address() != want {
			t.Errorf("%s: got %s, %v", text, path.Address(), err)
		}
	}
	for _, wrong := range []string{"", "a.", "a[", "a[]", `a["x`, `a[0]b`, `a["\q"]`, `a["\`} {
		if path, err := Parse(wrong); err == nil {
			t.Errorf("%q gave %s", wrong, path)
		}
	}
}

// FuzzParse holds that any text is an address or an error, and that any key can
// be written into an address and read back.
func FuzzParse(f *testing.F) {
	f.Add(`module.m["a"].x[0]`)
	f.Add("$${a}\x1b%%{\\")
	f.Fuzz(func(t *testing.T, text string) {
		if path, err := Parse(text); err == nil && len(path) == 0 {
			t.Error("an empty path")
		}
		key := cty.NormalizeString(strings.ToValidUTF8(text, ""))
		written := "a" + Step{Kind: Key, Name: key}.String()
		if path, err := Parse(written); err != nil || path[1].Name != key {
			t.Errorf("%s: got %v, %v", written, path, err)
		}
	})
}
