package localsocket

import (
	"errors"
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

func TestOnlyTheUserMayOpenThePipe(t *testing.T) {
	path, _ := listen(t)
	pipe := must(openWhenFree(t.Context(), string(must(os.ReadFile(path)))))
	defer windows.CloseHandle(pipe) //nolint:errcheck // nothing depends on it
	security := must(windows.GetSecurityInfo(pipe, windows.SE_KERNEL_OBJECT, windows.DACL_SECURITY_INFORMATION))
	list, _, err := security.DACL()
	var entry *windows.ACCESS_ALLOWED_ACE
	if err != nil || list == nil || list.AceCount != 1 || windows.GetAce(list, 0, &entry) != nil {
		t.Fatalf("its rights are %v: %v", security, err)
	}
	user := must(windows.GetCurrentProcessToken().GetTokenUser())
	if !user.User.Sid.Equals((*windows.SID)(unsafe.Pointer(&entry.SidStart))) {
		t.Errorf("its rights are %v", security)
	}
}

func TestAFileThatNamesNoPipeOfOursIsNotFollowed(t *testing.T) {
	path, _ := listen(t)
	for _, content := range []string{"", path, pipePrefix + `x\..\y`} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Dial(t.Context(), path); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("%q gave %v", content, err)
		}
	}
}
