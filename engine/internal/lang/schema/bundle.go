package schema

import (
	"archive/zip"
	"embed"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
)

//go:embed bundle
var bundle embed.FS

// Only what the bundle has is kept in these, so they cannot outgrow it.
var (
	archives files.Parses[string, *zip.Reader]
	decoded  files.Parses[*zip.File, *Block]
)

// Version gives the version of a bundled provider, or nothing.
func Version(provider string) string { return archive(provider).Comment }

// archive is empty for a provider that is not bundled.
func archive(provider string) *zip.Reader {
	if provider == "google-beta" {
		provider = "google"
	}
	file, err := bundle.Open("bundle/" + provider + ".zip")
	if err != nil {
		return &zip.Reader{}
	}
	reader, _ := archives.Get(provider, nil, func() (*zip.Reader, error) { // tests read the whole bundle
		info, _ := file.Stat()
		return zip.NewReader(file.(io.ReaderAt), info.Size())
	})
	return reader
}

func bundled(provider, key string) *Block {
	types := archive(provider).File // in order of name; opening one by its name would sort them again
	i, found := slices.BinarySearchFunc(types, key, func(file *zip.File, key string) int { return strings.Compare(file.Name, key) })
	if !found {
		return nil
	}
	block, _ := decoded.Get(types[i], nil, func() (*Block, error) { return unpack(types[i]) })
	return block
}

// unpack reads a type's distinct blocks, of which the last is the type's own.
func unpack(file *zip.File) (block *Block, err error) {
	packed, err := file.Open()
	if err != nil {
		return nil, err
	}
	d := decoder{types: typeCache{}}
	for blocks := json.NewDecoder(packed); err == nil && blocks.More(); {
		var in content
		if err = blocks.Decode(&in); err == nil {
			block, err = d.block(in)
			d.shared = append(d.shared, block)
		}
	}
	return block, err
}

// BundledTypes lists the types of one kind that a bundled provider has.
func BundledTypes(provider string, kind Kind) (names []string) {
	for _, file := range archive(provider).File {
		if name, ok := strings.CutPrefix(file.Name, kind.key("")); ok {
			names = append(names, name)
		}
	}
	return names
}
