package project

import (
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

// IsGuest reports whether this is a guest's view of a project.
func (p *Loaded) IsGuest() bool { return p.host != nil }

// ForGuest gives the view of a guest, who can read only the files that p reads, and none that holds a secret.
func (p *Loaded) ForGuest(secrets func() *redact.Ranges) *Loaded {
	guest := *p
	guest.host, guest.hostSecrets, guest.HasWhatIfs = p, secrets, false
	withheld := func(name string) bool { return secrets().InFile(name) }
	guest.Files = p.Files.Confined(withheld)
	guest.Inputs.Library = p.Inputs.Library.Reading(p.Inputs.Library.Files.Confined(withheld))
	guest.Inputs.Library.Guarded = !p.Options.ShowSensitive
	return &guest
}

// WithBudget bounds all that is evaluated for a guest's view.
func (p *Loaded) WithBudget(budget *expr.Budget) *Loaded {
	bounded, library := *p, *p.Inputs.Library
	bounded.budget, bounded.Inputs.Library, library.Budget = budget, &library, budget
	return &bounded
}

// ShowsEnv reports whether a unit has read the host's environment variables, which a guest must not see.
func (p *Loaded) ShowsEnv() bool { return p.Unit != nil && p.Unit.ReadsEnv && !p.maskEnv }

// WithEnvMasked loads the project again, with what its unit reads from the environment as secrets.
func (p *Loaded) WithEnvMasked() *Loaded {
	masked := *p
	masked.maskEnv = true
	loaded, err := load(masked)
	if err != nil {
		panic(err) // the same files loaded before, so this is a bug
	}
	return loaded
}

// WithWhatIfsOf puts the what-ifs and edits that a guest made on an earlier version on this one.
func (p *Loaded) WithWhatIfsOf(earlier *Loaded) (*Loaded, error) {
	fresh := p.clone()
	fresh.Options.Workspace, fresh.Options.Assume = earlier.Options.Workspace, earlier.Options.Assume
	fresh.Inputs.Stack, fresh.edits = earlier.Inputs.Stack, earlier.edits
	fresh.Assignments, fresh.assignedIn = earlier.Assignments, earlier.assignedIn
	return fresh.loadAgain()
}

// guessesUpTo gives what a guest's what-ifs have typed. There are none for the host.
func (p *Loaded) guessesUpTo(layer int) (guesses eval.Guesses) {
	if p.host == nil || p.Options.ShowSensitive {
		return guesses
	}
	guesses.Assumptions = !slices.Equal(p.Options.Assume, p.host.Options.Assume)
	guesses.Workspace = p.Inputs.Workspace != p.host.Inputs.Workspace
	for _, entry := range p.Inputs.Stack[:layer+1] {
		for _, setting := range entry.Settings {
			isGuests := entry.ID.Added || entry.Kind == model.LayerAssumed && guesses.Assumptions
			if isGuests && !entry.Off && !entry.Kind.IsInFile() {
				guesses.Variables = append(guesses.Variables, setting.Name)
			}
		}
	}
	return guesses
}

// WrittenSecrets finds the secrets that show without evaluating.
func (p *Loaded) WrittenSecrets() *redact.Ranges {
	all := []*redact.Ranges{redact.Written(p.Inputs.Config, p.usage, p.Inputs.Stack, p.Files), p.pipelineSecrets()}
	if p.Unit != nil {
		all = append(all, redact.TokensIn(p.Files, p.Unit.Parsed))
	}
	for _, earlier := range p.earlierConfigs {
		all = append(all, redact.Written(earlier, redact.UsageOf(earlier), p.Inputs.Stack, p.Files))
	}
	return redact.Union(all...)
}
