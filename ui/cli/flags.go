package cli

import (
	"errors"
	"strconv"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// flags holds the values of the flags that commands share. A command keeps those of its own flags itself.
type flags struct {
	// options has file names as they were typed. loadOptions completes it.
	options     engine.Options
	chdir, tour string
	// environment is the name that --env gives.
	environment string
	// servedEnvironments are those that an SSH guest may name.
	servedEnvironments []view.Environment
	// typedPlanFlags names the flags of terraform plan that were typed and have no effect here.
	typedPlanFlags []string
	// layer is nil for all layers.
	layer               *int
	json, all, checkout bool
}

type flag = urfave.Flag

// guestFlags are open to SSH guests as well as the host, so none may name a file or reveal a secret.
func (f *flags) guestFlags() []flag {
	return []flag{
		repeatedFlag("var", "set a variable, as `NAME=VALUE`; repeats", func(text string) {
			f.options.Inputs = append(f.options.Inputs, engine.Input{Var: text})
		}),
		textFlag("env", "use the inputs of the environment `NAME`, under those typed", &f.environment),
		textFlag("workspace", "the `NAME` that terraform.workspace gives", &f.options.Workspace),
		parsedFlag("layer", "evaluate with layers 0 to `N` only", func(text string) error {
			layer, err := strconv.Atoi(text)
			if err != nil || layer < 0 {
				return errors.New("a layer is a number from 0 up")
			}
			f.layer = &layer
			return nil
		}),
		listFlag("assume", "supply an unknown, as `ADDRESS=EXPR`; repeats", &f.options.Assume),
		switchFlag("json", "print JSON", &f.json),
	}
}

// hostFlags are refused over SSH.
func (f *flags) hostFlags() []flag {
	return []flag{
		repeatedFlag("var-file", "add a tfvars `FILE`, or a folder or glob of them; repeats", func(name string) {
			f.options.Inputs = append(f.options.Inputs, engine.Input{VarFile: name})
		}),
		textFlag("chdir", "the root module's `DIR`, from which other files are found", &f.chdir),
		listFlag("assume-file", "read assumptions from `FILE`; repeats", &f.options.AssumeFiles),
		textFlag("state", "fill in applied values from a state or 'show -json' `FILE`", &f.options.State),
		textFlag("plan", "explain the real plan in `FILE`, from 'show -json'", &f.options.Plan),
		textFlag("schema", "use the 'providers schema -json' output in `FILE`", &f.options.Schema),
		parsedFlag("module", "use a local copy of a remote module, as `SOURCE=DIR`; repeats", f.addModule),
		switchFlag("checkout", "read the sources that name this repository from its checkout", &f.checkout),
		switchFlag("tofu", "read OpenTofu's dialect", &f.options.Tofu),
		switchFlag("no-terragrunt", "open a folder as a plain module, even if it has a terragrunt.hcl", &f.options.NoTerragrunt),
		listFlag("feature", "set a Terragrunt feature, as `NAME=VALUE`; repeats", &f.options.Features),
		switchFlag("show-sensitive", "reveal secrets", &f.options.ShowSensitive),
	}
}

// tourFlag is taken only by the explorer and the server.
func (f *flags) tourFlag() flag {
	return &urfave.StringFlag{Name: "tour", Usage: "take the guided tour in `FILE`", Destination: &f.tour, Local: true}
}

func (f *flags) addModule(text string) error {
	// A source may hold an equals sign of its own, as in ?ref=v1.
	at := strings.LastIndex(text, "=")
	if at <= 0 || at == len(text)-1 {
		return errors.New("expected SOURCE=DIR")
	}
	if f.options.Modules == nil {
		f.options.Modules = map[string]string{}
	}
	f.options.Modules[text[:at]] = text[at+1:]
	return nil
}

func textFlag(name, usage string, into *string) flag {
	return &urfave.StringFlag{Name: name, Usage: usage, Destination: into}
}

func switchFlag(name, usage string, into *bool) flag {
	return &urfave.BoolFlag{Name: name, Usage: usage, Destination: into}
}

func listFlag(name, usage string, into *[]string) flag {
	return repeatedFlag(name, usage, func(text string) { *into = append(*into, text) })
}

// repeatedFlag sees each use of a flag as it is typed. The library's own list flags
// split at commas, and lose the order between one flag and another.
func repeatedFlag(name, usage string, add func(string)) flag {
	return parsedFlag(name, usage, func(text string) error {
		if text == "" {
			return errors.New("it is empty")
		}
		add(text)
		return nil
	})
}

func parsedFlag(name, usage string, parse func(string) error) flag {
	return &urfave.GenericFlag{Name: name, Usage: usage, Value: flagParser(parse), HideDefault: true}
}

type flagParser func(string) error

func (parse flagParser) Set(text string) error { return parse(text) }
func (flagParser) String() string              { return "" }
func (flagParser) Get() any                    { return nil }
