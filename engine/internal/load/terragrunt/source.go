package terragrunt

import (
	"cmp"
	"crypto/sha1"
	"encoding/base64"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
)

// Source is where a unit's module is.
type Source struct {
	// Written is empty if the unit's own folder is the module, or if the source is unknown.
	Written string
	Range   hcl.Range
	// Unknown is set if it cannot be worked out, and Secret if it must not be shown.
	Unknown, Secret bool

	// root is all that is copied, as an absolute path or a URL, and subdir the module in that.
	root, subdir, query string
	unitDir             string
}

func (u *Unit) terraform() *link.Term { return u.value(u.main.config.members["terraform"]) }

// Source works out where the module is.
func (u *Unit) Source() (source Source, err error) {
	err = u.do(func() { source = u.source() })
	return source, err
}

var (
	remoteSource = lazy.Pattern(`^(\w+::|[\w+]+://|[\w.-]+@[\w.-]+:|(github\.com|gitlab\.com|bitbucket\.org)/|[\w.-]+\.(amazonaws|googleapis)\.com/)`)
	scpSource    = lazy.Pattern(`^(?:git::)?([\w.-]+@[\w.-]+):/?`)
	forgeSource  = lazy.Pattern(`^(?:git::)?((?:github|gitlab)\.com/[^/]+/[^/]+?)(?:\.git)?$`)
)

func (u *Unit) source() Source {
	source, term := Source{unitDir: u.Files.Abs(".")}, u.terraform().Get("source")
	if typed := u.sourceFlag(); typed != "" && (term != nil || !u.OneOfMany) {
		term = u.replaceSource(term, typed)
	} else if mapped := u.mappedRoot(term); mapped != "" {
		term = withRoot(term, mapped)
	}
	if term == nil {
		source.Unknown = slices.ContainsFunc(u.main.merged(), func(f *file) bool { return f.broken })
		source.Range, source.root = u.main.own.at, source.unitDir
		return source
	}
	source.Written, _ = text(term)
	source.Range, source.Unknown, source.Secret = term.SrcRange, !term.Plain().IsKnown(), secret.Cleared(term.Val).IsMarked()
	source.root, source.subdir, source.query = splitSource(source.Written)
	if !remoteSource().MatchString(source.root) {
		source.root = absoluteIn(source.unitDir, source.root)
	}
	return source
}

// splitSource takes ROOT//SUBDIR?QUERY apart.
func splitSource(written string) (root, subdir, query string) {
	address, query, _ := strings.Cut(strings.TrimPrefix(written, "file://"), "?")
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if scheme += "://"; !hasScheme {
		scheme, rest = "", address
	}
	rest, subdir, _ = strings.Cut(rest, "//")
	return scheme + rest, path.Clean("/" + subdir)[1:], query
}

func (u *Unit) sourceFlag() string { return u.flag("TG_SOURCE", "TERRAGRUNT_SOURCE") }

// replaceSource puts TG_SOURCE in the place of a source, which may be nil. For several units it is only their root.
func (u *Unit) replaceSource(written *link.Term, typed string) *link.Term {
	if u.OneOfMany {
		return withRoot(written, typed)
	}
	return link.New(cty.StringVal(typed), cmp.Or(written, unknown(u.main.own.at)).SrcRange)
}

// mappedRoot gives the root that TG_SOURCE_MAP has for a source, if any.
func (u *Unit) mappedRoot(written *link.Term) string {
	source, known := text(written)
	root, _, _ := splitSource(source)
	for pair := range strings.SplitSeq(u.flag("TG_SOURCE_MAP", "TERRAGRUNT_SOURCE_MAP"), ",") {
		if mapped, ok := strings.CutPrefix(pair, root+"="); ok && known {
			return mapped
		}
	}
	return ""
}

// withRoot looks for a source's module in another root. One with no //SUBDIR is looked for under its repository's name.
func withRoot(written *link.Term, root string) *link.Term {
	source, known := text(written)
	if !known {
		return written
	}
	old, subdir, _ := splitSource(source)
	repository, _, _ := strings.Cut(path.Base(old), ".")
	root, within, query := splitSource(root)
	source = strings.TrimSuffix(strings.TrimRight(root, "/")+"//"+path.Join(within, cmp.Or(subdir, repository))+"?"+query, "?")
	return link.Of(written, cty.StringVal(source).WithSameMarks(written.Val))
}

// IsRemote reports whether the module has to be downloaded.
func (s Source) IsRemote() bool { return s.Written != "" && !path.IsAbs(s.root) }

// Module names the module, whatever its version: a folder's absolute path, or a URL.
func (s Source) Module() string {
	switch {
	case s.Written == "":
		return s.unitDir
	case s.IsRemote():
		return strings.TrimSuffix(s.root+"//"+s.subdir, "//")
	}
	return path.Join(s.root, s.subdir)
}

// asCall gives the source and version that a module block would have.
func (s Source) asCall() (source, version string) {
	if address, ok := strings.CutPrefix(s.Module(), "tfr://"); ok {
		query, _ := url.ParseQuery(s.query) // it keeps the pairs that are right
		return strings.TrimPrefix(address, "/"), query.Get("version")
	}
	return s.Written, ""
}

func digest(text string) string {
	sum := sha1.Sum([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// copyDir is the folder that Terragrunt copies the source to.
func (s Source) copyDir() string {
	full := "file://" + s.root
	if s.IsRemote() {
		full = forgeSource().ReplaceAllString(scpSource().ReplaceAllString(s.root, "git::ssh://$1/"), "git::https://$1.git")
	}
	return path.Join(s.unitDir, ".terragrunt-cache", digest(s.unitDir), digest(full))
}

// versionDigest is what Terragrunt writes beside a copy, to tell whether it is still current.
func (s Source) versionDigest() string {
	query, _ := url.ParseQuery(s.query) // it keeps the pairs that are right
	return digest(query.Encode())
}

// workingDir is the folder that Terraform runs in.
func (u *Unit) workingDir(s Source) string {
	if s.Written == "" && u.readsParentFolder() {
		return s.unitDir
	}
	return path.Join(s.copyDir(), s.subdir)
}

var parentPath = lazy.Pattern(`(^|["/=])\.\.["/]`)

// readsParentFolder picks a unit with no source that cannot run in a copy. It is written for a Terragrunt before 1.0, which made none.
func (u *Unit) readsParentFolder() bool {
	for _, block := range u.extraArguments() {
		for _, word := range slices.Concat(block.Get("arguments").Elements(), block.Get("required_var_files").Elements(), block.Get("optional_var_files").Elements()) {
			if parentPath().MatchString(start(word.Term)) {
				return true
			}
		}
	}
	return slices.ContainsFunc(moduleFiles(u.Files), func(file fs.DirEntry) bool {
		src, _ := u.Files.ReadFile(file.Name()) // loading the module reports it
		return parentPath().Match(src)
	})
}
