// Package credential tells by its name whether an argument of a provider block
// is a secret, since no schema for these blocks is at hand.
package credential

import (
	"slices"
	"strings"
)

var endings = []string{"secret", "password", "token", "_key", "apikey", "credentials", "client_certificate", "connection_string"}

// IsName reports whether an argument or a key of this name holds a credential.
func IsName(name string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}
