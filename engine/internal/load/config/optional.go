package config

// HasBareOptional reports whether the type has an optional() with no default,
// which gives a null where the attribute is left out.
func (t *TypeTree) HasBareOptional() bool {
	if t == nil {
		return false
	}
	for _, part := range t.parts {
		if part.HasBareOptional() {
			return true
		}
	}
	return t.Optional != nil && t.Default == nil || t.element.HasBareOptional()
}
