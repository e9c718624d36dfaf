package view

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
)

// Binding is a key and what it does. The footer, the help page and
// docs/keys.md are all made from bindings.
//
// Keys are named as Bubble Tea names them, except for "space". While a binding
// is disabled, its keys pass on.
type Binding struct {
	key.Binding
	// Hint, if set, is a word or two for the footer. It is shown after
	// HintKeys, or else after the first key.
	Hint, HintKeys string
	Do             func()
}

// Key makes a binding.
func Key(help string, do func(), keys ...string) Binding {
	return Binding{Binding: key.NewBinding(key.WithKeys(keys...), key.WithHelp(strings.Join(keys, " "), help)), Do: do}
}

// Hinted puts the binding in the footer.
func (b Binding) Hinted(hint string) Binding {
	b.Hint = hint
	return b
}

// HintedAs puts the binding in the footer on behalf of several keys, as in "n p".
func (b Binding) HintedAs(keys, hint string) Binding {
	b.HintKeys, b.Hint = keys, hint
	return b
}

// When disables the binding unless it applies.
func (b Binding) When(applies bool) Binding {
	b.SetEnabled(b.Enabled() && applies)
	return b
}

// Press runs the first binding that takes the key, and reports whether one did.
func Press(bindings []Binding, name string) bool {
	at := slices.IndexFunc(bindings, func(b Binding) bool { return b.Enabled() && slices.Contains(b.Keys(), name) })
	if at >= 0 {
		bindings[at].Do()
	}
	return at >= 0
}
