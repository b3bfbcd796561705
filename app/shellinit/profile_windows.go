package shellinit

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// powerShellProfile asks Windows for the Documents folder, since OneDrive moves it.
func powerShellProfile(string) string {
	documents, err := windows.KnownFolderPath(windows.FOLDERID_Documents, 0)
	if err != nil {
		return ""
	}
	return filepath.Join(documents, "PowerShell", "Microsoft.PowerShell_profile.ps1")
}
