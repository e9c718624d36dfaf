// Package source reads the address in a module call's source argument.
package source

import (
	"net/url"
	"path"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

// Address is a remote source, in parts.
type Address struct {
	// Package is what is downloaded as one: a repository, an archive or a registry's module.
	Package string
	// Subdir is the folder within the package. It begins with a slash or is empty.
	Subdir string
	// Query follows the question mark, and holds the ref.
	Query string
}

// Parse splits a remote source.
func Parse(text string) Address {
	text, query, _ := strings.Cut(text, "?")
	start := 0
	if at := strings.Index(text, "://"); at >= 0 {
		start = at + len("://")
	}
	address := Address{Package: text, Query: query}
	if at := strings.Index(text[start:], "//"); at >= 0 {
		address.Package, address.Subdir = text[:start+at], text[start+at+1:]
	}
	// On these hosts, a path goes on into the repository with no double slash.
	if parts := strings.SplitN(address.Package, "/", 4); len(parts) == 4 && (parts[0] == "github.com" || parts[0] == "bitbucket.org") {
		address.Package, address.Subdir = path.Join(parts[:3]...), "/"+parts[3]+address.Subdir
	}
	address.Subdir = strings.TrimSuffix(path.Clean("/"+address.Subdir), "/")
	return address
}

// IsLocal reports whether a source is a path from the calling module.
func IsLocal(text string) bool {
	first, _, _ := strings.Cut(strings.ReplaceAll(text, `\`, "/"), "/")
	return first == "." || first == ".."
}

// MayBeValid is false for a source that is no path, has no host or scheme, and is no registry address, such as modules/app.
func MayBeValid(text string) bool {
	first, _, _ := strings.Cut(text, "/")
	return IsLocal(text) || first == "" || strings.ContainsAny(first, ".:") || strings.Count(Parse(text).Package, "/") == 2
}

var locationPrefix = lazy.Pattern(`^(\w+::)?([\w+]+://)?([^/]*@)?(registry\.(terraform\.io|opentofu\.org)/)?`)

// Location is the same for each way to spell a package: by SSH or HTTPS, with or without .git or a registry's default host.
func (a Address) Location() string {
	location := strings.Replace(locationPrefix().ReplaceAllString(a.Package, ""), ":", "/", 1)
	return strings.ToLower(strings.TrimSuffix(path.Clean(location), ".git"))
}

// Ref gives the revision that the query asks for, or nothing.
func (a Address) Ref() string {
	values, _ := url.ParseQuery(a.Query) // what does not parse names no revision
	return values.Get("ref") + values.Get("rev") + values.Get("version")
}

// Allows reports whether a call's version argument accepts a version.
func Allows(constraint, have string) bool {
	wanted, err := version.NewConstraint(constraint)
	got, gotErr := version.NewVersion(have)
	return constraint == "" || err == nil && gotErr == nil && wanted.Check(got)
}

var pinned = lazy.Pattern(`^([0-9a-f]{7,64}|(= *|.*[-/_])?v?\d+\.\d+\.\d+([-+][\w.-]+)?)$`)

// MayMove reports whether another fetch may give other files. Only a commit and a full version number are taken to stay.
func (a Address) MayMove(constraint string) bool {
	return !pinned().MatchString(a.Ref() + strings.TrimSpace(constraint))
}

// A user name alone is a token only over HTTP; in git@host it is a name.
var token = lazy.Pattern(`(?i)https?://([^/?"\s]+)@|://[^/:@"\s]*:([^/?"\s]+)@|` +
	`[?&](?:[\w-]*(?:token|secret|password|signature|credential|key|key_id)|sig)=([^&"\s]+)`)

// Tokens gives the start and the end of each credential in a source, or in text that quotes one.
func Tokens(text string) (spans [][2]int) {
	if !strings.ContainsAny(text, "@=") { // most sources, for which the pattern need not be compiled
		return nil
	}
	for _, match := range token().FindAllStringSubmatchIndex(text, -1) {
		for i := 2; i < len(match); i += 2 {
			if match[i] >= 0 {
				spans = append(spans, [2]int{match[i], match[i+1]})
			}
		}
	}
	return spans
}

// Mask hides the credentials in a source, or in text that quotes one.
func Mask(text string) string {
	var masked strings.Builder
	from := 0
	for _, span := range Tokens(text) {
		masked.WriteString(text[from:span[0]] + "(sensitive)")
		from = span[1]
	}
	return masked.String() + text[from:]
}
