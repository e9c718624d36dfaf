package redact

import (
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
)

// Each has a name and its value. No space stands before the colon, as it does in a ? var.token : "none".
var (
	quotedSetting = lazy.Pattern(`([\w.-]+)"?(?:[ \t]*=|:)[ \t]*"((?:[^"\\$\n]|\\.|\$[^{"])+)"`)
	bareSetting   = lazy.Pattern(`([\w.-]+)"?(?:[ \t]*=|: )[ \t]*([^\s$|>{\[(&*#][^\r\n]*)`)
)

// withoutNamedSecrets masks what text sets a secret's name to where no evaluation looks: in a comment, or in a part of a file that is not used.
func withoutNamedSecrets(file, text string) string {
	pattern, searched := quotedSetting, text[:strings.LastIndexByte(text, '"')+1]
	if slices.Contains([]string{".yaml", ".yml", ".env", ".ini", ".properties"}, path.Ext(file)) {
		pattern, searched = bareSetting, text
	}
	if !strings.ContainsAny(searched, "=:") {
		return text
	}
	for _, match := range slices.Backward(pattern().FindAllStringSubmatchIndex(searched, -1)) {
		if secret.IsName(text[match[2]:match[3]]) && secret.Text.Takes(cty.StringVal(text[match[4]:match[5]])) {
			text = text[:match[4]] + Mask + text[match[5]:]
		}
	}
	return text
}
