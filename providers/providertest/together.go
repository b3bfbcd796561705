package providertest

// StartTogether starts several agents in panes at the same moment, as a script that lays out a window does.
func (r *Rig) StartTogether(cli *CLI, o Options, n int) []*Agent {
	r.T.Helper()
	program := r.installed(cli)
	env, args := cli.Configure(r, o)
	var agents []*Agent
	for range n {
		agents = append(agents, &Agent{Terminal: r.launch(o, env, append([]string{program}, args...)), CLI: cli})
	}
	for _, a := range agents {
		a.WaitFor(cli.Ready)
		a.WaitForRest()
		a.passLauncher()
	}
	return agents
}
