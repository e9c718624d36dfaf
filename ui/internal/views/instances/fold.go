package instances

func (v *View) setOpen(open bool) {
	r := v.selected()
	if !r.folds {
		return
	}
	v.wanted, v.folds[r.id] = r.id, open
	delete(v.revealed, r.id)
	v.rebuild()
}

func (v *View) unfold() {
	switch r := v.selected(); {
	case r.folds && !r.open:
		v.setOpen(true)
	case r.folds:
		v.moveTo(v.list.Cursor + 1)
	default:
		v.nextPane()
	}
}

func (v *View) fold() {
	if r := v.selected(); r.open && !v.filter.On() {
		v.setOpen(false)
	} else if r.parent >= 0 {
		v.moveTo(int(r.parent))
	}
}

func (v *View) unfoldAll() {
	v.wanted = v.selected().id
	for block := range v.Scene.Snapshot.Root.All() {
		if len(block.Instances) > 0 {
			v.folds[block.Address] = true
		}
		for _, instance := range block.Instances {
			if instance.Module != nil {
				v.folds[instance.Address] = true
			}
		}
	}
	v.rebuild()
}

func (v *View) foldAll() {
	top := v.selected()
	for top.parent >= 0 {
		top = v.rows[top.parent]
	}
	clear(v.folds)
	clear(v.revealed)
	for _, r := range v.rows {
		if r.folds {
			v.folds[r.id] = false
		}
	}
	v.wanted = top.id
	v.rebuild()
}

// seekChange moves to the nearest marked row in a direction, wrapping around.
func (v *View) seekChange(direction int) {
	at := v.list.Seek(len(v.rows), direction, func(n int) bool {
		r := &v.rows[n]
		return !r.open && (v.Scene.Changes.Kind(r.id) != "" || r.group != nil && r.group.change != "")
	})
	if at < 0 {
		v.Shell.Say("Nothing changed here.")
		return
	}
	v.moveTo(at)
}
