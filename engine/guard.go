package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
)

// Guarded gives the project for a guest who is not trusted with the host's files
// or secrets. It shares p's snapshots. Its console, what-ifs and edits can read
// only the files that p's configuration reads, and no sensitive value.
func (p *Project) Guarded() *Project {
	if p.host != nil {
		return p
	}
	if p.unit != nil && p.unit.ReadsEnv && !p.maskEnv {
		return p.withEnvMasked().Guarded()
	}
	guest := *p
	guest.host = p
	withheld := func(name string) bool { return p.allSecrets().InFile(name) }
	guest.files = p.files.Confined(withheld)
	guest.inputs.Library = p.inputs.Library.Reading(p.inputs.Library.Files.Confined(withheld))
	guest.inputs.Library.Guarded = !p.options.ShowSensitive
	return &guest
}

// guessesUpTo gives what a guest's what-ifs have typed. There are none for the host.
func (p *Project) guessesUpTo(layer int) (guesses eval.Guesses) {
	if p.host == nil || p.options.ShowSensitive {
		return guesses
	}
	guesses.Assumptions = !slices.Equal(p.options.Assume, p.host.options.Assume)
	guesses.Workspace = p.inputs.Workspace != p.host.inputs.Workspace
	for _, entry := range p.inputs.Stack[:layer+1] {
		for _, setting := range entry.Settings {
			if entry.ID.Added && !entry.Off && !entry.Kind.IsInFile() {
				guesses.Variables = append(guesses.Variables, setting.Name)
			}
		}
	}
	return guesses
}

func (p *Project) loadWithEnvMasked() *Project {
	masked := *p
	masked.maskEnv = true
	loaded, err := load(masked)
	if err != nil {
		panic(err) // the same files loaded before, so this is a bug
	}
	return loaded
}

func (p *Project) findWrittenSecrets() *redact.Ranges {
	all := []*redact.Ranges{redact.Written(p.inputs.Config, p.inputs.Stack, p.files)}
	if p.unit != nil {
		all = append(all, redact.TokensIn(p.files, p.unit.Parsed))
	}
	for _, earlier := range p.earlierConfigs {
		all = append(all, redact.Written(earlier, p.inputs.Stack, p.files))
	}
	return redact.Union(all...)
}

// findAllSecrets evaluates each layer to find its secrets. That also completes
// the record of the files that a guest may read.
func (p *Project) findAllSecrets() *redact.Ranges {
	var all []*redact.Ranges
	for layer := range p.inputs.Stack {
		s, err := p.At(context.Background(), layer)
		if _, isBug := errors.AsType[*bug.Error](err); isBug {
			panic(err) // the secrets are not all known, so what needs them must fail
		}
		if err == nil && !p.options.ShowSensitive {
			all = append(all, s.secrets())
		}
	}
	return redact.Union(all...)
}
