//go:build unix

package packaging

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const releaseURL = "https://example.com/agentdeck/releases/download/v1.2.0"

// manifests runs the script on downloads that each hold their own name, and returns the folder.
func manifests(t *testing.T, downloads ...string) string {
	t.Helper()
	dist := t.TempDir()
	for _, name := range downloads {
		if err := os.WriteFile(filepath.Join(dist, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("RELEASE_URL", releaseURL)
	if out, err := exec.Command("./manifests.sh", dist, "1.2.0").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dist
}

type download struct{ URL, Hash string }

func downloadOf(name string) download {
	return download{URL: releaseURL + "/" + name, Hash: fmt.Sprintf("%x", sha256.Sum256([]byte(name)))}
}

func TestTheScoopManifestGivesEachArchitectureItsDownload(t *testing.T) {
	const intel, arm = "agentdeck_1.2.0_windows_amd64.zip", "agentdeck_1.2.0_windows_arm64.zip"
	dist := manifests(t, intel, arm)
	data, err := os.ReadFile(filepath.Join(dist, "agentdeck.json"))
	if err != nil {
		t.Fatal(err)
	}
	var manifest struct {
		Version, Homepage string
		Architecture      map[string]download
	}
	if err := json.Unmarshal(data, &manifest); err != nil {
		t.Fatal(err)
	}
	want := map[string]download{"64bit": downloadOf(intel), "arm64": downloadOf(arm)}
	if manifest.Version != "1.2.0" || manifest.Homepage != "https://example.com/agentdeck" || !maps.Equal(manifest.Architecture, want) {
		t.Errorf("the manifest is %s", data)
	}
	if _, err := os.Stat(filepath.Join(dist, "agentdeck.rb")); err == nil {
		t.Error("there is a formula, with nothing to install")
	}
}

func TestTheFormulaNamesOnlyTheDownloadsThatAreThere(t *testing.T) {
	const mac, linux = "agentdeck_1.2.0_macos_arm64.zip", "agentdeck-server_1.2.0_linux_amd64.tar.gz"
	data, err := os.ReadFile(filepath.Join(manifests(t, mac, linux), "agentdeck.rb"))
	if err != nil {
		t.Fatal(err)
	}
	formula := strings.Join(strings.Fields(string(data)), " ")
	for block, d := range map[string]download{"on_macos do on_arm": downloadOf(mac), "on_linux do on_intel": downloadOf(linux)} {
		if want := fmt.Sprintf("%s do url %q sha256 %q end end", block, d.URL, d.Hash); !strings.Contains(formula, want) {
			t.Errorf("no %s in:\n%s", want, data)
		}
	}
}
