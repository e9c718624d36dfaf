package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func demoFlags(c *call) []urfave.Flag {
	return []urfave.Flag{textFlag("export", "write the sample into `DIR` instead", &c.export)}
}

func demo(ctx context.Context, c *call, args []string) error {
	name, err := atMostOne(args)
	if err != nil {
		return err
	}
	samples, err := catalog.Samples(c.options)
	switch {
	case err != nil:
		return err
	case name != "":
		return c.demoOne(ctx, samples, name)
	case c.export != "":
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

func (c *call) demoOne(ctx context.Context, samples []app.Entry, name string) error {
	if err := catalog.CheckSample(name); err != nil {
		return err
	}
	entry := samples[slices.IndexFunc(samples, func(entry app.Entry) bool { return entry.Name == name })]
	if c.export != "" {
		return c.exportSample(entry)
	}
	project, err := entry.Open()
	if err != nil {
		return err
	}
	if !c.interactive() {
		return c.showProject(ctx, project)
	}
	if _, err := c.lastLayer(project); err != nil {
		return err
	}
	return c.runExplorer(ctx, app.Config{Entries: samples, Start: name, Layer: c.layer})
}

func (c *call) exportSample(entry app.Entry) error {
	if err := catalog.Export(entry.Name, c.export); err != nil {
		return err
	}
	dir := model.Printable(c.export)
	fmt.Fprintf(c.stdout, "Wrote the %s sample to %s. To explore it:\n\n  tfpeel %s", entry.Name, dir, dir)
	for _, name := range entry.Tour.VarFiles {
		fmt.Fprint(c.stdout, " -var-file="+name)
	}
	fmt.Fprintln(c.stdout)
	return nil
}
