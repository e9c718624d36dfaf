// Probe asks providers which edits replace a resource and which arguments they rewrite, and makes the bundle's tables from their answers.
// For each provider that has a table, and for the last release of the major version before it, run in this folder:
//
//	go build && unshare -rn ./probe ask ANSWERS aws 6.46.0 PROGRAM [TYPE...]
//
// It keeps each type's answers in the folder ANSWERS and skips those that it has, so it can be stopped. Once it has ended, run:
//
//	./probe pack ANSWERS ../bundle
//
// settings.json configures each provider, or one major version. hints.json gives values for the types that refuse made-up ones;
// what it names is part of each of the type's probes, unless the name ends in "?". A block that it names is probed however deep it is.
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"log"
	"net"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

var (
	//go:embed settings.json
	settingsJSON []byte
	//go:embed hints.json
	hintsJSON []byte
)

func main() {
	switch args := os.Args[1:]; {
	case len(args) >= 5 && args[0] == "ask":
		ask(args[1], args[2], args[3], args[4], args[5:])
	case len(args) == 3 && args[0] == "pack":
		writeTables(args[1], args[2])
	default:
		log.Fatal("usage: probe ask ANSWERS PROVIDER VERSION PROGRAM [TYPE...], or probe pack ANSWERS BUNDLE")
	}
}

func ask(answers, provider, version, program string, types []string) {
	for _, device := range must(net.Interfaces()) {
		if device.Flags&net.FlagUp != 0 && device.Flags&net.FlagLoopback == 0 {
			check(errors.New("some types call their API as they plan: run this with no network, as under unshare -rn"))
		}
	}
	var settings map[string]object
	var hints map[string]map[string][]any
	check(errors.Join(json.Unmarshal(settingsJSON, &settings), json.Unmarshal(hintsJSON, &hints)))
	p := &plugin{program: program, home: must(os.MkdirTemp("", "probe")), settings: settings[provider]}
	if major, _, _ := strings.Cut(version, "."); settings[provider+" "+major] != nil {
		p.settings = settings[provider+" "+major]
	}
	folder := filepath.Join(answers, provider, version)
	check(errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(p.home, "az"), []byte(az), 0o755)))
	check(errors.Join(os.Mkdir(filepath.Join(p.home, "chart"), 0o755), os.WriteFile(filepath.Join(p.home, "chart", "Chart.yaml"), []byte(chart), 0o644)))
	p.start()
	if len(types) == 0 {
		types = sorted(p.types)
	}
	var workers errgroup.Group
	workers.SetLimit(6) // so that the provider is not idle while a type waits for its API
	for _, name := range types {
		file := filepath.Join(folder, name+".json")
		if _, err := os.Stat(file); err != nil && p.types[name] != nil {
			workers.Go(func() error { return os.WriteFile(file, must(json.Marshal(probe(p, name, hints[name]))), 0o644) })
		}
	}
	err := workers.Wait()
	p.stop()
	check(errors.Join(err, os.RemoveAll(p.home)))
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
