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
		Short: "Give an agent MCP tools for tasks, mail and questions",
		Long: `Run an MCP server on standard input and output, for an agent's CLI to start. Its tools have
the same rights as that agent. They are list_agents, delegate_start, delegate_status,
delegate_stop, mail_send, mail_read, ask_agent and ask_human.`,
		Example: "  CLI mcp add agentdeck -- agentdeck mcp",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			server := mcp.Server{Version: self.Version(), Coordinator: new(target), Providers: catalog.Builtin().Names()}
			return server.Run(cmd.Context())
		},
	}
}
