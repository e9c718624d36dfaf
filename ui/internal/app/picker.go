package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/recent"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

// hasAlternatives reports whether the user has to choose among an entry's environments. A tour chooses for them.
func hasAlternatives(entry *host.Entry) bool { return entry.Tour == nil && len(entry.Own) > 1 }

func (o *opener) hasPicker() bool {
	return len(o.config.Entries) > 1 || len(o.config.Entries) == 1 && hasAlternatives(&o.config.Entries[0])
}

func (o *opener) showPicker() {
	title, rows := o.choices()
	o.picker = page.NewMenu(o.shell, title, rows)
	o.picker.Warning = o.config.Warning
	o.Open(o.picker)
}

// findAgain renews the entries in the background, and the picker with them.
func (o *opener) findAgain(then func()) {
	if o.config.Find == nil {
		return
	}
	view.Run(o.shell, o.config.Find, func(entries []host.Entry, err error) {
		if err != nil {
			o.Fail(err)
		}
		if len(entries) > 0 {
			o.config.Entries = entries
		}
		if o.picker != nil {
			o.picker.Set(o.choices())
		}
		then()
	})
}

// relist follows a change to tfpeel.hcl.
func (o *opener) relist() {
	o.findAgain(func() {
		if entry := o.find(o.at.entry.Name); entry != nil && entry.Tour == nil {
			o.at.entry, o.wanted.entry = entry, entry
			o.session.Relist(entry.Environments)
		}
	})
}

// choices lists the root modules, each with its environments inside it, or else the environments of the only one.
func (o *opener) choices() (title string, _ []page.Choice) {
	entries := o.config.Entries
	var rows, environments []page.Choice
	for n := range entries {
		entry := &entries[n]
		members := o.environmentChoices(entry)
		environments = append(environments, members...)
		switch {
		case len(members) == 0:
			rows = append(rows, page.Choice{Group: entry.Name, About: entry.Description, Do: func() { o.choose(entry, "") }})
		case len(members) == 1 || len(entries) == 1:
			rows = append(rows, members...)
		default:
			var names []string
			for _, member := range members {
				names = append(names, member.Name)
			}
			count := draw.Count(len(members), "environment")
			rows = append(rows, page.Choice{Group: entry.Name, Name: count, About: strings.Join(names, ", "), Members: members})
		}
	}
	title = "Choose a module to explore"
	switch {
	case len(environments) > 0 && len(entries) == 1:
		title = "Choose one of " + draw.Count(len(environments), "environment")
	case len(environments) > 0:
		title = fmt.Sprintf("Choose among %d root modules and %s", len(entries), draw.Count(len(environments), "environment"))
	}
	return cmp.Or(o.config.Title, title), lastFirst(append(rows, o.wholeChoices()...), environments, o.config.Recent.Read())
}

func (o *opener) environmentChoices(entry *host.Entry) (choices []page.Choice) {
	if entry.Tour != nil {
		return nil
	}
	for _, environment := range entry.Environments {
		if slices.Contains(entry.Own, environment.Name) {
			choose := func() { o.choose(entry, environment.Name) }
			choices = append(choices, page.Choice{Group: entry.Name, Name: environment.Name, About: environment.About, Do: choose})
		}
	}
	return choices
}

// lastFirst puts the last choice on top, if it is still on offer.
func lastFirst(rows, environments []page.Choice, last recent.Choice) []page.Choice {
	isLast := func(c page.Choice) bool {
		return c.Members == nil && c.Group == last.Root && c.Name == last.Environment
	}
	all := slices.Concat(rows, environments)
	at := slices.IndexFunc(all, isLast)
	if at < 0 {
		return rows
	}
	all[at].Remark = "last time"
	return slices.Insert(slices.DeleteFunc(rows, isLast), 0, all[at])
}

// choose steps within the open module, which keeps its what-ifs, and opens any other afresh.
func (o *opener) choose(entry *host.Entry, environment string) {
	if o.isCompleting { // the environment may yet turn out to be given more inputs
		o.onComplete = func() {
			if found := o.find(entry.Name); found != nil && (environment == "" || slices.Contains(found.Own, environment)) {
				o.choose(found, environment)
			}
		}
		return
	}
	if entry == o.at.entry && environment != "" {
		o.loading.Replace(nil)
		o.session.SetEnvironment(environment, o.rememberChoice)
		return
	}
	o.unlessUnsaved("leave", func() { o.openEntry(entry, environment) })
}

func (o *opener) rememberChoice() {
	file, choice := o.config.Recent, recent.Choice{Root: o.at.entry.Name, Environment: o.session.Environment}
	if file == "" || !o.hasPicker() {
		return
	}
	// A state folder that cannot be written costs only the suggestion.
	o.Start(func(context.Context) error { return file.Write(choice) }, func(error) {})
}
