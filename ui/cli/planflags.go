package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/engine"
)

// planFlags are those of terraform plan that change no value. They are accepted so that a command line can be pasted.
func (f *flags) planFlags() (all []flag) {
	const switches = "input lock refresh refresh-only destroy compact-warnings detailed-exitcode no-color concise " +
		"consolidate-warnings consolidate-errors"
	const withValue = "out target target-file exclude exclude-file replace invoke lock-timeout parallelism generate-config-out " +
		"state-out backup deprecation"
	for name := range strings.FieldsSeq(switches) {
		all = append(all, &urfave.BoolFlag{Name: name, Hidden: true, Validator: func(on bool) error {
			if on {
				f.typedPlanFlags = append(f.typedPlanFlags, name)
			}
			return nil
		}})
	}
	for name := range strings.FieldsSeq(withValue) {
		all = append(all, &urfave.StringFlag{Name: name, Hidden: true, Validator: func(string) error {
			f.typedPlanFlags = append(f.typedPlanFlags, name)
			return nil
		}})
	}
	return all
}

// otherPlanFlags make a plan destroy more, or less, than the edits do.
var otherPlanFlags = []string{"destroy", "replace", "refresh-only", "invoke", "target", "target-file", "exclude", "exclude-file"}

// refuseOtherPlans fails if the flags ask for a plan that a review does not predict.
func (f *flags) refuseOtherPlans() error {
	const reason = "a review predicts the ordinary plan of a whole environment, and -%s makes another one\n%s, or explain the real plan with: tfpeel --plan FILE"
	presets := engine.Options{Env: os.Environ()}.PresetFlags()
	for _, name := range otherPlanFlags {
		if slices.Contains(f.typedPlanFlags, name) {
			return fmt.Errorf(reason, name, "Leave the flag out")
		}
		if slices.Contains(presets, name) {
			return fmt.Errorf(reason, name, "Take it out of TF_CLI_ARGS and TF_CLI_ARGS_plan")
		}
	}
	return nil
}

// ofOrdinaryPlans makes a command refuse the flags of any other plan.
func (f *flags) ofOrdinaryPlans(row command) command {
	run := row.run
	row.run = func(ctx context.Context, args []string) error {
		if err := f.refuseOtherPlans(); err != nil {
			return err
		}
		return run(ctx, args)
	}
	return row
}
