//go:build unix

package shellinit

import "path/filepath"

func powerShellProfile(config string) string {
	return filepath.Join(config, "powershell", "Microsoft.PowerShell_profile.ps1")
}
