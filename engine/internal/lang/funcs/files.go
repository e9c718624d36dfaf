package funcs

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Files is the file system as a configuration sees it. A name is relative to
// the root module, absolute, or starts with ~/, which the implementation
// expands. Stat follows symbolic links.
type Files interface {
	ReadFile(name string) ([]byte, error)
	Stat(name string) (fs.FileInfo, error)
	ReadDir(name string) ([]fs.DirEntry, error)
	Abs(name string) string
	Home() string
}

func absPathFunc(opts Options) function.Function {
	return textFunc("path", neverFails(func(name string) string { return opts.Files.Abs(escapeTilde(path.Clean(name))) }))
}

func pathExpandFunc(opts Options) function.Function {
	return textFunc("path", func(name string) (string, error) { return expandHome(opts.Files, name) })
}

func fileText(files Files, name string) (cty.Value, error) {
	return stringResult(ReadText(files, name))
}

func fileBase64(files Files, name string) (cty.Value, error) {
	data, err := readBytes(files, name)
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	return stringResult(base64.StdEncoding.EncodeToString(data), nil)
}

// pathFunc makes a function of a file's name. The name is added to errors here,
// where it is known whether it is sensitive.
func pathFunc(result cty.Type, impl func(files Files, name string) (cty.Value, error)) func(Options) function.Function {
	ps := params{{Name: "path", Type: cty.String, AllowMarked: true, AllowUnknown: true}}
	return func(opts Options) function.Function {
		return newFunc(ps, result, func(args []cty.Value) (cty.Value, error) {
			name, marks := args[0].Unmark()
			if !name.IsKnown() {
				return cty.UnknownVal(result).WithMarks(marks), nil
			}
			out, err := impl(opts.Files, name.AsString())
			switch _, ofArgument := errors.AsType[function.ArgError](err); {
			case err == nil:
				return out.WithMarks(marks), nil
			case len(marks) == 0 || errors.Is(err, ErrLimit):
				return cty.NilVal, err
			case ofArgument:
				return cty.NilVal, function.NewArgError(0, errSecretFile)
			default:
				return cty.NilVal, errSecretFile
			}
		})
	}
}

var errSecretFile = errors.New("cannot use the file at this sensitive path")

// ReadText does what the file function does, with its errors. These quote name.
func ReadText(files Files, name string) (string, error) {
	data, err := readBytes(files, name)
	if err != nil {
		return "", function.NewArgError(0, err)
	}
	if !utf8.Valid(data) {
		return "", fmt.Errorf("%q is not UTF-8 text; filebase64 reads any file", name)
	}
	return string(data), nil
}

func readBytes(files Files, name string) ([]byte, error) {
	cleaned, err := cleanName(name)
	if err != nil {
		return nil, err
	}
	if cleaned == "/dev/null" { // other devices are refused, since they may never end
		return nil, nil
	}
	data, err := files.ReadFile(cleaned)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file at %q", name)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %q: %w", name, err)
	}
	return data, nil
}

func fileExists(files Files, name string) (cty.Value, error) {
	cleaned, err := cleanName(name)
	if err != nil {
		return cty.NilVal, err
	}
	switch info, err := files.Stat(cleaned); {
	case errors.Is(err, fs.ErrNotExist):
		return cty.False, nil
	case err != nil:
		return cty.NilVal, fmt.Errorf("cannot examine %q: %w", name, err)
	case !info.Mode().IsRegular():
		return cty.NilVal, fmt.Errorf("%q exists but is not a regular file", name)
	default:
		return cty.True, nil
	}
}

var errOtherHome = errors.New("~ can stand only for your own home folder")

// cleanName resolves .. in the text, so it works through a missing folder.
func cleanName(name string) (string, error) {
	rest, atHome := strings.CutPrefix(name, "~")
	switch {
	case !atHome:
		return escapeTilde(path.Clean(name)), nil
	case rest != "" && rest[0] != '/':
		return "", errOtherHome
	default:
		return "~/" + path.Clean("."+rest), nil
	}
}

// escapeTilde keeps a leading ~ from being read as the home folder.
func escapeTilde(name string) string {
	if strings.HasPrefix(name, "~") {
		return "./" + name
	}
	return name
}

func expandHome(files Files, name string) (string, error) {
	rest, atHome := strings.CutPrefix(name, "~")
	switch {
	case !atHome:
		return name, nil
	case rest != "" && rest[0] != '/' && rest[0] != '\\':
		return "", errOtherHome
	case files.Home() == "":
		return "", errors.New("there is no home folder")
	default:
		return path.Join(files.Home(), rest), nil
	}
}
