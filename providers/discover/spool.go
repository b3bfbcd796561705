package discover

import (
	"cmp"
	"context"

	"agentdeck/providers/catalog"
	"agentdeck/providers/lineage"
	"agentdeck/providers/proc"
	"agentdeck/providers/spool"
)

// watchSpool has the reports that are spooled from now on heard, until ctx ends.
func (d *Discovery) watchSpool(ctx context.Context) {
	if d.Spool == "" {
		return
	}
	changes := d.files.Changes(ctx, 0, d.Spool)
	d.group.Go(func() {
		for range changes {
			d.callAndWait(ctx, d.takeSpooled)
		}
	})
}

// takeSpooled takes every report out of the spool, oldest first.
func (d *Discovery) takeSpooled(ctx context.Context) {
	entries, err := spool.Take(d.Spool)
	if err != nil {
		d.log.Warn("cannot read a report that waited", "error", err)
	}
	for _, e := range entries {
		d.deliver(ctx, delivery{Report: e.Report, chain: spooledLineage(d.catalog(), e.Ancestors), spooled: true, dir: e.Dir})
	}
}

// spooledLineage rebuilds the lineage of a spooled report, whose processes may have ended.
func spooledLineage(c *catalog.Catalog, ancestors []spool.Ancestor) lineage.Chain {
	var chain lineage.Chain
	for _, was := range ancestors {
		if p, err := proc.Again(was.Process().Key()); err == nil {
			live := lineage.Describe(p)
			live.CLI = c.Recognize(live.Args)
			chain = append(chain, live)
			continue
		}
		name := cmp.Or(was.CLI, c.Recognize(was.Program).Name)
		chain = append(chain, lineage.Ancestor{Process: was.Process(), Label: was.Label, CLI: lineage.CLI{Name: name}})
	}
	return chain
}
