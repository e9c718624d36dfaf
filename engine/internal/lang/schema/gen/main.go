// Gen makes the bundle of provider schemas. To renew it, set the versions in
// providers.tf and run, in this folder:
//
//	terraform init -upgrade
//	terraform providers schema -json > schema.json
//	terraform version -json > version.json
//	go generate ..
package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"log"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
)

func main() {
	providers := must(schema.Read(must(os.ReadFile("gen/schema.json"))))
	var versions struct {
		BySource map[string]string `json:"provider_selections"`
	}
	check(json.Unmarshal(must(os.ReadFile("gen/version.json")), &versions))
	for source, version := range versions.BySource {
		entries := providers[path.Base(source)]
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		check(archive.SetComment(version))
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			var blocks []string
			share(entries[key], &blocks)
			file := must(archive.Create(key))
			for _, block := range blocks {
				must(file.Write([]byte(block)))
			}
		}
		check(archive.Close())
		check(os.WriteFile("bundle/"+path.Base(source)+".zip", packed.Bytes(), 0o644))
	}
}

// share adds the JSON of an entry's block to the list, after that of the blocks within it, and gives its place.
// A block is listed once, since some types repeat the same ones thousands of times.
func share(entry schema.Entry, blocks *[]string) int {
	for _, name := range slices.Sorted(maps.Keys(entry.Block.BlockTypes)) {
		in := entry.Block.BlockTypes[name]
		entry.Block.BlockTypes[name] = schema.Entry{
			NestingMode: in.NestingMode, MinItems: in.MinItems, MaxItems: in.MaxItems, Shared: share(in, blocks),
		}
	}
	block := string(must(json.Marshal(entry.Block)))
	if !slices.Contains(*blocks, block) {
		*blocks = append(*blocks, block)
	}
	return slices.Index(*blocks, block) + 1
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
