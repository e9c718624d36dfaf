package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
)

// RewriteSamples are the texts by which a probe tells the Spellings apart.
var RewriteSamples = []string{
	" Ab Cd/e_f.", `{ "Version": "2012-10-17", "Statement": [ { "Sid": "<x>", "Effect": "Allow", "Action": "s3:Get", "Resource": "*" } ] }`, "projects/ab-1", "6", "folders/1",
}

// Spelling names the form in which a provider plans a text.
type Spelling string

// AsWritten and OwnSpelling are the Spellings that need no function. Only the provider can give the latter.
const (
	AsWritten   Spelling = "written"
	OwnSpelling Spelling = "own"
)

// Spellings has the others. A function gives nothing for a text that it is not meant for.
var Spellings = map[Spelling]func(string) string{
	"lower":    strings.ToLower,
	"upper":    strings.ToUpper,
	"trimmed":  strings.TrimSpace,
	"location": func(text string) string { return strings.ToLower(strings.ReplaceAll(text, " ", "")) },
	"no-dot":   func(text string) string { return strings.TrimSuffix(text, ".") },
	"folder":   func(text string) string { return strings.TrimPrefix(text, "folders/") },
	"domain":   func(text string) string { return strings.ToLower(strings.TrimSuffix(text, ".")) },
	"escaped-domain": func(text string) string {
		var escaped strings.Builder
		for _, b := range []byte(strings.ToLower(strings.TrimSuffix(text, "."))) {
			if strings.IndexByte(`abcdefghijklmnopqrstuvwxyz0123456789-_.\`, b) >= 0 {
				escaped.WriteByte(b)
			} else {
				fmt.Fprintf(&escaped, `\%03o`, b)
			}
		}
		return escaped.String()
	},
	"json": compactJSON,
	"policy": func(text string) string {
		const version = `"Version":"2012-10-17"`
		if rest, isLast := strings.CutSuffix(compactJSON(text), ","+version+"}"); isLast {
			return "{" + version + "," + rest[1:] + "}"
		}
		return compactJSON(text)
	},
}

func compactJSON(text string) string {
	var document any
	if json.Unmarshal([]byte(text), &document) != nil {
		return ""
	}
	compact, _ := json.Marshal(document) // it came from JSON
	return string(compact)
}

// Rewrite is an argument that a provider plans otherwise than it is written.
type Rewrite struct {
	// Names leads to it, through the types of block that it is in.
	Names []string
	// versions are those that were probed, the newest first, and spellings has one for each.
	versions, spellings []string
}

// Spelling gives that of the newest probed version that meets a constraint, or else the one on which they agree.
func (r Rewrite) Spelling(constraint func() string) Spelling {
	if r.spellings[0] == r.spellings[len(r.spellings)-1] {
		return Spelling(r.spellings[0])
	}
	if i := slices.IndexFunc(r.versions, func(probed string) bool { return Meets(probed, constraint()) }); i >= 0 {
		return Spelling(r.spellings[i])
	}
	return OwnSpelling
}

var rewriteTables files.Parses[string, string]

// Rewrites lists those of a resource type. A provider's file has the probed versions, and then lines of "TYPE ARGUMENT SPELLING...".
// It is apart from the rules, which take much longer to read and which few commands need.
func Rewrites(provider, typeName string) (all []Rewrite) {
	provider = strings.TrimSuffix(provider, "-beta")
	table, _ := rewriteTables.Get(provider, nil, func() (string, error) {
		content, err := bundle.ReadFile("bundle/" + provider + ".rewrites") // a provider that rewrites nothing has none
		return string(content), err
	})
	versions, _, _ := strings.Cut(table, "\n")
	for start := "\n" + typeName + " "; strings.Contains(table, start); {
		_, table, _ = strings.Cut(table, start)
		line, _, _ := strings.Cut(table, "\n")
		words := strings.Fields(line)
		all = append(all, Rewrite{strings.Split(words[0], "."), strings.Fields(versions), words[1:]})
	}
	return all
}
