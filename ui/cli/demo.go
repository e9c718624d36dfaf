package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func demoCommand(c *call) command {
	var exportDir string
	return command{
		name: "demo", argument: "[NAME]", summary: "Take a guided tour of a sample",
		examples:  []string{"demo", "demo secrets", "demo disks --export my-disks"},
		hostFlags: []flag{textFlag("export", "write the sample into `DIR` instead", &exportDir)},
		run:       func(ctx context.Context, args []string) error { return c.demo(ctx, args, exportDir) },
	}
}

func (c *call) demo(ctx context.Context, args []string, exportDir string) error {
	name, err := atMostOne(args)
	if err != nil {
		return err
	}
	samples, err := catalog.Samples(c.options)
	switch {
	case err != nil:
		return err
	case name != "":
		return c.demoOne(ctx, samples, name, exportDir)
	case exportDir != "":
		return errors.New("--export needs a sample's name, as in: tfpeel demo disks --export DIR")
	case c.interactive():
		return c.runExplorer(ctx, app.Config{Entries: samples, Title: "Pick a guided tour. Each takes about five minutes."})
	}
	out := report.New(c.stdout, c.printOptions())
	var offers []report.Offer
	for _, entry := range samples {
		offers = append(offers, report.Offer{Name: entry.Name, Description: entry.Description})
	}
	return errors.Join(out.Samples(offers), out.Flush())
}

func (c *call) demoOne(ctx context.Context, samples []host.Entry, name, exportDir string) error {
	if err := catalog.CheckSample(name); err != nil {
		return err
	}
	entry := samples[slices.IndexFunc(samples, func(entry host.Entry) bool { return entry.Name == name })]
	if exportDir != "" {
		return c.exportSample(entry, exportDir)
	}
	project, err := entry.Open()
	if err != nil {
		return err
	}
	return c.exploreOrShow(ctx, project, app.Config{Entries: samples, Start: name})
}

func (c *call) exportSample(entry host.Entry, dir string) error {
	if err := catalog.Export(entry.Name, dir); err != nil {
		return err
	}
	dir = model.Printable(dir)
	fmt.Fprintf(c.stdout, "Wrote the %s sample to %s. To explore it:\n\n  tfpeel %s", entry.Name, dir, dir)
	for _, name := range entry.Tour.VarFiles {
		fmt.Fprint(c.stdout, " -var-file="+name)
	}
	fmt.Fprintln(c.stdout)
	return nil
}
