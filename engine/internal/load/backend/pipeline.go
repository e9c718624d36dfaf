package backend

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/model"
)

// StoreSettings say where states are kept. A pipeline often takes them from a secret, and the same secret is then the same
// place. That is not assumed of a state's own name, which is all that tells the states in one place apart.
var StoreSettings = []string{"bucket", "storage_account_name", "container_name"}

var pipelineSecret = lazy.Pattern(`^CI passes (\(\([^()]+\)\)|(secrets|vars)\.\w+)`)

// SetUnread sets what a pipeline passes and tfpeel cannot read, by the reason for that.
func (c Config) SetUnread(name, reason string) {
	c.Settings[name] = Unknown
	if secret := pipelineSecret().FindString(reason); secret != "" && slices.Contains(StoreSettings, name) {
		c.Settings[name] = "<" + secret + ">"
	}
}

// IsInSecretStore reports whether SetUnread named the state's store.
func (s State) IsInSecretStore() bool { return strings.Contains(s.Store, "<") }

func (c Config) setPassed(name string, passed model.Passed) {
	if c.Settings[name] = passed.Text(); passed.Unknown != "" {
		c.SetUnread(name, passed.Unknown)
	}
}

var (
	stateParameter = lazy.Pattern(`(?i)(?:STATE|BACKEND)_(BUCKET|KEY|PREFIX|STORAGE_ACCOUNT|CONTAINER)(?:_NAME)?$`)
	stackParameter = lazy.Pattern(`^(TF_)?(STACK|STATE)_NAME$`)
)

// setHanded fills what the block leaves out from the parameters of a job whose init is in another repository. It goes
// by their names: S3_TFSTATE_BUCKET is the bucket, and with STACK_NAME=net the key is net/terraform.tfstate.
func (c Config) setHanded(parameters []model.Passed) {
	bySetting := map[string][]model.Passed{}
	for _, parameter := range parameters {
		switch found := stateParameter().FindStringSubmatch(parameter.Name); {
		case strings.HasPrefix(parameter.Name, "TF_VAR_"): // it names a state to read
		case found != nil:
			name := strings.ToLower(found[1])
			if name == "storage_account" || name == "container" {
				name += "_name"
			}
			bySetting[name] = append(bySetting[name], parameter)
		case stackParameter().MatchString(parameter.Name):
			parameter.Parts = append(slices.Clip(parameter.Parts), model.Literal{Text: "/terraform.tfstate"})
			bySetting[""] = append(bySetting[""], parameter)
		}
	}
	if bySetting["key"] == nil {
		bySetting["key"] = bySetting[""]
	}
	for name, found := range bySetting {
		if name != "" && len(found) == 1 && c.Settings[name] == "" {
			c.setPassed(name, found[0])
		}
	}
}
