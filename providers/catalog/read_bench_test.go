package catalog

import "testing"

// BenchmarkRead is the cost of one look at a pane, over all that is recorded of a CLI.
func BenchmarkRead(b *testing.B) {
	for _, k := range Builtin().clis {
		screens := captures(b, k.Name)
		if len(screens) == 0 {
			continue
		}
		b.Run(k.Name, func(b *testing.B) {
			for b.Loop() {
				for _, screen := range screens {
					k.Read(screen, "")
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(screens)), "µs/screen")
		})
	}
}
