package cli

import (
	"github.com/spf13/cobra"

	"agentdeck/app/mcp"
	"agentdeck/app/self"
	"agentdeck/providers/catalog"
	"agentdeck/providers/marker"
)

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   marker.ToolsCommand,
		Short: "Offer delegation, mail and asks to an agent, as an MCP server",
		Long: `Serve MCP on standard input and output. An agent's CLI starts this, and the tools then act
as that agent, with its grants: list_agents, delegate_start, delegate_status,
delegate_stop, mail_send, mail_read, ask_agent and ask_human.`,
		Example: "  CLI mcp add agentdeck -- agentdeck mcp",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			server := mcp.Server{Version: self.Version(), Coordinator: new(target), Providers: catalog.Builtin().Names()}
			return server.Run(cmd.Context())
		},
	}
}
