// Package modcache finds modules that were downloaded: by init, or into tfpeel's cache.
//
// An entry of the cache is a folder like .terraform/modules. Its modules.json has one record, whose Dir
// leads from the entry to the top of the package, and was written when the package was fetched.
package modcache

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"time"
	"unicode"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/source"
)

const manifestName = "modules.json"

// Record is one module in a modules.json.
type Record struct{ Key, Source, Version, Dir string }

// ReadManifest gives the records of a folder by their keys. Without a usable list there are none.
func ReadManifest(reader files.Reader, dir string) map[string]Record {
	var manifest struct{ Modules []Record }
	src, err := reader.ForState().ReadFile(path.Join(dir, manifestName)) // its sources may hold tokens
	if err != nil || json.Unmarshal(src, &manifest) != nil {
		return nil
	}
	records := map[string]Record{}
	for _, record := range manifest.Modules {
		records[record.Key] = record
	}
	return records
}

// Entry names the folder in the cache for a source. Every folder of a package shares it, and no credential bears on it.
func Entry(text, version string) string {
	address := source.Parse(source.Mask(text))
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", address.Package, address.Query, strings.ReplaceAll(version, " ", "")))
	name := path.Base(address.Location())
	if version != "" { // a registry's address ends in the provider
		name = path.Base(path.Dir(address.Location()))
	}
	words := strings.FieldsFunc(name+" "+address.Ref()+version, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.'
	})
	return fmt.Sprintf("%.50s-%x", strings.TrimLeft(strings.Join(words, "-"), "."), sum[:6])
}

// Find gives a module's folder in the cache, the end of that which is below the top of its package, and when it was fetched.
func Find(reader files.Reader, cache, text, version string) (dir, subdir string, fetched time.Time) {
	entry := path.Join(cache, Entry(text, version))
	record, ok := ReadManifest(reader, entry)[""]
	info, err := reader.Stat(path.Join(entry, manifestName))
	if !ok || err != nil {
		return "", "", time.Time{}
	}
	top, below, _ := strings.Cut(record.Dir, "/") // a registry may point into a package
	subdir = strings.TrimSuffix(path.Join("/", below, source.Parse(text).Subdir), "/")
	return reader.Name(path.Join(entry, top, subdir)), subdir, info.ModTime()
}
