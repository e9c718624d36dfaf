package report

import (
	"path"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

type environmentJSON struct {
	Root        string   `json:"root"`
	Name        string   `json:"name"`
	Label       string   `json:"label"`
	VarFiles    []string `json:"var_files"`
	Vars        []string `json:"vars,omitempty"`
	Workspace   string   `json:"workspace,omitempty"`
	AssumeFiles []string `json:"assume_files,omitempty"`
	Declared    bool     `json:"declared"`
	Known       string   `json:"known"`
	placeJSON
	Reads    []linkJSON `json:"reads"`
	Unlinked []linkJSON `json:"unlinked,omitempty"`
	evidence string
}

type linkJSON struct {
	Address string `json:"address"`
	whereJSON
	Reason string `json:"reason,omitempty"`
}

// Environments prints each root with its environments. Paths start at dir.
func (p *Printer) Environments(dir string, all []model.Environment, links [][]model.RootLink) error {
	relative := func(name string) string { return fspath.Relative(dir, name) }
	listed := each(all, func(e model.Environment) environmentJSON {
		shown := environmentJSON{
			Root: relative(e.Root), Name: e.Name, Label: e.Label, VarFiles: each(e.VarFiles, relative), Vars: e.Vars,
			Workspace: e.Workspace, AssumeFiles: each(e.AssumeFiles, relative), Declared: e.File != "",
		}
		var at model.Place
		if shown.Known, at = present.HowKnown(e); !at.IsZero() {
			shown.placeJSON = placeJSON{File: relative(at.File), Line: at.Start.Line}
		}
		shown.evidence = present.Evidence(e, relative)
		return shown
	})
	for i := range listed {
		listed[i].Reads = []linkJSON{}
		for _, link := range links[i] {
			if link.To.IsZero() {
				listed[i].Unlinked = append(listed[i].Unlinked, linkJSON{Address: link.Address, Reason: link.Reason})
			} else {
				listed[i].Reads = append(listed[i].Reads, linkJSON{Address: link.Address, whereJSON: whereJSON{relative(link.To.Root), link.To.Environment}})
			}
		}
	}
	if p.JSON {
		return p.document(struct {
			header
			Environments []environmentJSON `json:"environments"`
		}{headerWith(present.Unread(all, relative)), listed})
	}
	roots := present.GroupBy(listed, func(e environmentJSON) string { return e.Root })
	var bare []row
	for _, ofRoot := range roots {
		if first := ofRoot[0]; len(ofRoot) == 1 && first.Name == model.DefaultEnvironment && len(first.VarFiles) == 0 {
			bare = append(bare, append(row{plain(first.Root)}, environmentRow(first)[1:]...))
		} else {
			p.section(bold(first.Root))
			p.table(2, each(ofRoot, environmentRow))
		}
	}
	if len(bare) > 0 {
		p.section(bold("Roots with one environment, "+model.DefaultEnvironment), dim("  no var-files"))
		p.table(2, bare)
	}
	p.section(bold(draw.Count(len(all), "environment") + " in " + draw.Count(len(roots), "root")))
	for _, unread := range present.Unread(all, relative) {
		p.line(draw.Text(draw.Warning, unread.Detail))
	}
	return nil
}

func environmentRow(e environmentJSON) row {
	var remarks []string
	if e.Label != e.Name {
		remarks = append(remarks, "--env "+e.Label)
	}
	if len(e.Vars) > 0 {
		remarks = append(remarks, "sets "+model.Some(e.Vars, 4))
	}
	if e.Workspace != "" {
		remarks = append(remarks, "workspace "+e.Workspace)
	}
	if len(e.AssumeFiles) > 0 {
		remarks = append(remarks, "assumes "+model.Some(e.AssumeFiles, 2))
	}
	remarks = append(remarks, e.evidence)
	files := strings.Join(e.VarFiles, " "+draw.SignNext+" ")
	return row{plain(e.Name), accent(files), dim(strings.Join(remarks, " "+draw.SignSeparator+" "))}
}

// An Answer is what one of many environments gave.
type Answer[T any] struct {
	// Root starts at the folder that was asked about. The files in Diagnostics and Value start at Root.
	Root, Name  string
	Diagnostics []model.Diagnostic
	Instances   int
	Value       T
}

// whereJSON names an environment.
type whereJSON struct {
	Root        string `json:"root,omitempty"`
	Environment string `json:"environment,omitempty"`
}

func (a Answer[T]) where() whereJSON { return whereJSON{a.Root, a.Name} }

func (p *Printer) environmentHeading(where whereJSON) {
	p.section(draw.Text(draw.Accent|draw.Bold, where.Root), dim(" "+draw.SignNext+" "), draw.Text(draw.Accent|draw.Bold, where.Environment))
}

// fromRoot spells a place from the folder that root starts at.
func fromRoot(root string, place model.Place) model.Place {
	if !place.IsZero() && !path.IsAbs(place.File) {
		place.File = path.Join(root, place.File)
	}
	return place
}

func originsFromRoot(root string, origins []model.Origin) []model.Origin {
	return each(origins, func(origin model.Origin) model.Origin {
		origin.Place = fromRoot(root, origin.Place)
		return origin
	})
}

// AllDisks prints the machines and disks of each environment that has any.
func (p *Printer) AllDisks(answers []Answer[*model.Disks]) error {
	type (
		machine struct {
			whereJSON
			machineJSON
		}
		disk struct {
			whereJSON
			diskJSON
		}
		hidden struct {
			whereJSON
			Address string `json:"address"`
		}
	)
	document := struct {
		allHeader
		Machines   []machine `json:"machines"`
		Unattached []disk    `json:"unattached"`
		Hidden     []hidden  `json:"hidden"`
	}{allHeaderOf(mergeCauses(answers)), []machine{}, []disk{}, []hidden{}}
	for _, a := range answers {
		if a.Value == nil {
			continue
		}
		for _, m := range a.Value.Machines {
			document.Machines = append(document.Machines, machine{a.where(), toMachineJSON(m)})
		}
		for _, d := range a.Value.Unattached {
			document.Unattached = append(document.Unattached, disk{a.where(), toDiskJSON(d)})
		}
		for _, address := range a.Value.Hidden {
			document.Hidden = append(document.Hidden, hidden{a.where(), address})
		}
		if !p.JSON && len(a.Value.Machines)+len(a.Value.Unattached) > 0 {
			p.environmentHeading(a.where())
			p.diskText(a.Value)
		}
	}
	if p.JSON {
		return p.document(document)
	}
	p.section(bold(draw.Count(len(document.Machines), "machine") + " in " + draw.Count(len(answers), "environment")))
	if len(document.Hidden) > 0 {
		p.line(dim("More may be in " + draw.Count(len(document.Hidden), "block") + " not loaded or not expanded; --json lists them."))
	}
	return nil
}
