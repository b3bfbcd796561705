package providertest

const kiloSettings = ".config/kilo/kilo.json"

// Kilo drives Kilo's CLI, whose keys and tools are OpenCode's.
func Kilo() *CLI {
	const asksWhy = "what to do differently"
	like := OpenCode()
	return &CLI{
		Name:      "kilo",
		Provider:  "kilo",
		Package:   "@kilocode/cli@7.7.7",
		Configure: configureKilo,
		Launcher:  true,

		Ready: like.Ready, Dialog: like.Dialog, Activity: like.Activity, Tools: like.Tools, Except: like.Except,
		Approve: like.Approve, Answer: like.Answer, Interrupt: like.Interrupt, Clear: like.Clear,

		Deny:               steps(like.Deny, press(asksWhy, "Enter")),
		AnsweredBlue:       `=\"Blue\"`,
		AsksWhyDenied:      asksWhy,
		AwaitsInternet:     true,
		CompactsLater:      true,
		ForgetsCutTool:     true,
		NamesConversations: true,
		NamesLate:          true,
		Evidence: Evidence{
			Ancestor: "opencode",
			Unread:   like.Evidence.Unread,
			Files:    []string{".local/share/kilo/log/opencode.log", ".local/share/kilo/kilo.db"},
		},
		careless: func(r *Rig) []string {
			r.Write(kiloSettings, openCodeSettings(r, "allow"))
			return nil
		},
	}
}

func configureKilo(r *Rig, o Options) (env, args []string) {
	r.Write(kiloSettings, openCodeSettings(r, "ask"))
	if o.Resume {
		args = []string{"--continue"}
	}
	return []string{
		"KILO_DISABLE_AUTOUPDATE=1", "KILO_DISABLE_MODELS_FETCH=1", "KILO_DISABLE_LSP_DOWNLOAD=1", "KILO_TELEMETRY_LEVEL=off",
		"npm_config_offline=true",
	}, args
}
