package datafile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
)

// Each file is tried as written, with CRLF and without its last newline. A path
// that ends in " key" asks for the key, and the answer is line:column and the text.
func TestPlaces(t *testing.T) {
	for _, c := range []struct {
		format funcs.Format
		src    string
		want   map[string]string
	}{
		{funcs.JSON, `{
  "名前": "web",
  "disks": [
    10,
    {"gb": null}
  ],
  "n": 1,
  "n": "${x}"
}
`, map[string]string{
			`["名前"]`:        `2:9 "web"`,
			`["名前"] key`:    `2:3 "名前"`,
			`.disks[0]`:     `4:5 10`,
			`.disks[1]`:     `5:5 {"gb": null}`,
			`.disks[1].gb`:  `5:12 null`,
			`.disks[1].new`: `5:5 {"gb": null}`,
			`.n`:            `8:8 "${x}"`,
		}},
		{funcs.JSON, "[\n  {\"a\": {\"b\": 1}},\n  -2.5\n]\n", map[string]string{
			`[0].a.b`:   `2:15 1`,
			`[0].new.a`: `2:3 {"a": {"b": 1}}`,
			`[1]`:       `3:3 -2.5`,
		}},
		{funcs.CSV, "name,note,size\n日本,\"a, b\",1\n\ndb,\"two\nlines\",\nlast,x,\"p\nq\"\n", map[string]string{
			`[0]`:          `2:1 日本,"a, b",1`,
			`[0].name`:     `2:1 日本`,
			`[0].note`:     `2:4 "a, b"`,
			`[0].size`:     `2:11 1`,
			`[0].size key`: `1:11 size`,
			`[1].note`:     "4:4 \"two\nlines\"",
			`[1].size`:     `5:8 `,
			`[2].size`:     "6:8 \"p\nq\"",
			`[2].new`:      "6:1 last,x,\"p\nq\"",
		}},
		{funcs.YAML, "base: &b\n  size: 1\nweb:\n  <<: *b\n  tags: ['é', x]\n", map[string]string{
			`.web.size`:     `2:9 1`,
			`.web.tags key`: `5:3 tags`,
			`.web.tags[0]`:  `5:10 'é'`,
			`.web.tags[1]`:  `5:15 x`,
		}},
	} {
		for _, src := range []string{c.src, strings.ReplaceAll(c.src, "\n", "\r\n"), strings.TrimSuffix(c.src, "\n")} {
			locate := Open(c.format, []byte(src), "data")
			for text, want := range c.want {
				parts, key := strings.CutSuffix(text, " key")
				path, err := address.Parse("root" + parts)
				if err != nil {
					t.Fatal(err)
				}
				if key {
					path = path.Then(address.Step{Kind: address.KeyOf})
				}
				at := locate(path[1:])
				got := fmt.Sprintf("%d:%d %s", at.Start.Line, at.Start.Column, at.SliceBytes([]byte(src)))
				if got = strings.ReplaceAll(got, "\r\n", "\n"); got != want {
					t.Errorf("%s in %q: got %q, want %q", text, src, got, want)
				}
			}
			if at := locate(nil); at.Start.Line != 1 || at.Filename != "data" {
				t.Errorf("all of %q: got %v", src, at)
			}
		}
	}
}

func TestWholeCSVCoversTheFileAsSaved(t *testing.T) {
	src := []byte("a,b\r\n1,2\r\n3,4\r\n")
	if got := Open(funcs.CSV, src, "data")(nil); got != WholeFile(src, "data") {
		t.Errorf("got %#v", got)
	}
}
