package view

import "slices"

// Binding is a key and what it does. The footer, the help page and
// docs/keys.md are all made from bindings.
type Binding struct {
	// Keys are named as Bubble Tea names them, except for "space".
	Keys []string
	Help string
	// Hint, if set, is a word or two for the footer. It is shown after
	// HintKeys, or else after the first key.
	Hint, HintKeys string
	// Idle is set while the binding does not apply. The key then passes on.
	Idle bool
	Do   func()
}

// Key makes a binding.
func Key(help string, do func(), keys ...string) Binding {
	return Binding{Keys: keys, Help: help, Do: do}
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

// When makes the binding idle unless it applies.
func (b Binding) When(applies bool) Binding {
	b.Idle = b.Idle || !applies
	return b
}

// Press runs the first binding that takes the key, and reports whether one did.
func Press(bindings []Binding, key string) bool {
	for _, binding := range bindings {
		if !binding.Idle && slices.Contains(binding.Keys, key) {
			binding.Do()
			return true
		}
	}
	return false
}
