package findings

import (
	"fmt"

	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/model"
)

var diskNoDependency = &Rule{
	Code: "disk-no-dependency", Severity: model.Warning,
	Description: "A machine does not wait for the disk that it attaches by name.",
	Help:        "The first apply may attach the disk before it exists. Refer to the disk resource, or add depends_on.",
	Run:         findUnorderedDisks,
}

func findUnorderedDisks(p *Pass) {
	for _, disk := range p.Disks.Disks {
		for _, link := range disk.Links {
			if link.Kind == model.LinkName && !link.Possible && !p.Disks.Waits(link.Holder, disk.Cell) {
				p.Report(link.At, "", func() model.Diagnostic { return describeUnorderedDisk(p, link) }, link.Via)
			}
		}
	}
}

func describeUnorderedDisk(p *Pass, link *disks.Link) model.Diagnostic {
	holder, disk, name := link.Holder, link.Disk.Cell, link.Disk.Address
	mend := fmt.Sprintf("Take the name from the disk itself, as %s.name or .id, or add depends_on = [%s].",
		link.Disk.LocalPath().Address(), disk.Key)
	if holder.Module != disk.Module {
		mend = "Pass the disk's own name or id from module to module, through an output, or add depends_on to the module call."
	}
	return model.Diagnostic{
		Summary: fmt.Sprintf("%s does not wait for the disk that it attaches", holder.Key),
		Detail: fmt.Sprintf("%s is %s, which only happens to name %s. Terraform orders its work by references, "+
			"so the first apply may attach the disk before it exists, and fail.", link.Via, p.Show.Brief(link.Source), name),
		Mend:    mend,
		Related: []model.Related{p.related(link.At, "the disk is attached by name"), p.related(disk.Range, "%s is made here", name)},
	}
}
