package snapshot

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

// CheckSavable fails if one of the assumptions holds a secret, which no file that tfpeel writes may.
func (set *Set) CheckSavable(assumptions []*supplied.Assumption) error {
	if len(assumptions) == 0 {
		return nil
	}
	s, err := set.Last(context.Background()) // the explorer has evaluated it
	if err != nil {
		return err
	}
	if secrets := redact.SecretAssumptions(assumptions, s.result); len(secrets) > 0 {
		return fmt.Errorf("the value assumed for %s is a secret, so nothing was saved", secrets[0].Address)
	}
	return nil
}

// CheckTypedSavable is CheckSavable for the variables and assumptions that are in no file, which an environment would save.
func (set *Set) CheckTypedSavable() error {
	p := set.project
	for _, entry := range p.Inputs.Stack {
		isTyped := !entry.Off && (entry.Kind == model.LayerFlag || entry.Kind == model.LayerScratch)
		for _, setting := range entry.Settings {
			if isTyped && p.MarkedSetting(entry.Layer, setting).ContainsMarked() {
				return fmt.Errorf("var.%s is sensitive, and %s is meant to be committed: turn its layer off first", setting.Name, environments.FileName)
			}
		}
	}
	isInFile := func(a *supplied.Assumption) bool { return a.Range.Filename != "" }
	return set.CheckSavable(slices.DeleteFunc(slices.Clone(p.Inputs.Assumptions), isInFile))
}
