// Gen makes the bundle of provider schemas. To renew it, set the versions in
// providers.tf and run, in this folder:
//
//	terraform init -upgrade
//	terraform providers schema -json > schema.json
//	terraform version -json > version.json
//	go generate ..
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"

	"github.com/tfpeel/tfpeel/engine/internal/lang/schema/internal/wire"
)

func main() {
	schemaFile := flag.String("schema", "schema.json", `output of "providers schema -json"`)
	versionFile := flag.String("versions", "version.json", `output of "version -json"`)
	out := flag.String("o", "bundle.bin", "file to write")
	flag.Parse()
	if err := run(*schemaFile, *versionFile, *out); err != nil {
		fmt.Fprintln(os.Stderr, "gen:", err)
		os.Exit(1)
	}
}

func run(schemaFile, versionFile, out string) error {
	src, err := os.ReadFile(schemaFile)
	if err != nil {
		return err
	}
	doc, err := wire.Read(src)
	if err != nil {
		return fmt.Errorf("%s: %w", schemaFile, err)
	}
	versions, err := readVersions(versionFile)
	if err != nil {
		return err
	}
	// Package schema spells out the built-in provider.
	delete(doc.Providers, "terraform")
	maps.DeleteFunc(doc.Tables, func(key wire.Key, _ wire.Table) bool { return !doc.Providers[key.Provider] })
	for provider := range doc.Providers {
		if versions[provider] == "" {
			return fmt.Errorf("%s has no version for %s", versionFile, provider)
		}
	}
	bundle, err := wire.Pack(doc.Tables, versions)
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d types, %d bytes\n", out, len(doc.Tables), len(bundle))
	return os.WriteFile(out, []byte(bundle), 0o644)
}

func readVersions(file string) (map[string]string, error) {
	src, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var doc struct {
		Selections map[string]string `json:"provider_selections"`
	}
	if err := json.Unmarshal(src, &doc); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	versions := map[string]string{}
	for source, version := range doc.Selections {
		versions[path.Base(source)] = version
	}
	return versions, nil
}
