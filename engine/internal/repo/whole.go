package repo

// Whole gives the repository from its top folder, without the inputs that were typed for one root.
func (r *Repository) Whole() *Repository {
	whole := *r.Reread()
	whole.typed = r.typed.From(r.top(r.Dir()))
	whole.typed.Inputs, whole.typed.State, whole.typed.Plan = nil, "", ""
	return &whole
}
