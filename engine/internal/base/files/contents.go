package files

// Contents gives those of Paths whose content has been read, and not only their name or their presence.
func (r Reader) Contents() (names []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, how := range r.uses {
		if how&(hasContent|readAsState) != 0 {
			names = append(names, name)
		}
	}
	return names
}
