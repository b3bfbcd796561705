package cli

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"agentdeck/app/paths"
	"agentdeck/providers/catalog"
	"agentdeck/providers/installed"
)

func providersCommand() *cobra.Command {
	var out printer
	cmd := &cobra.Command{
		Use:   "providers",
		Short: "List the CLIs that AgentDeck knows",
		Long: `List each CLI, the version that is installed here, and the version that AgentDeck was
tested with. "Unproven" means that AgentDeck has not been tested with the real program.`,
		Args: arguments(0, 0),
	}
	out.jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := paths.Find()
		if err != nil {
			return err
		}
		clis, err := catalog.Load(p.Rules())
		if err != nil { // the rest are still listed
			cmd.PrintErrln("agentdeck:", err)
		}
		all := installed.Providers(cmd.Context(), clis)
		return out.print(cmd, all, func(w io.Writer) { printProviders(w, all) })
	}
	return cmd
}

func printProviders(w io.Writer, all []installed.Provider) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "PROVIDER\tCLI\tINSTALLED\tPROVED ON")
	for _, p := range all {
		here := "no"
		if p.Installed {
			here = cmp.Or(p.Version, "yes")
		}
		proof := cmp.Or(p.ProvedOn, "unproven")
		if !p.BuiltIn {
			proof = "your rule file"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", p.Name, p.Label, here, proof)
	}
}
