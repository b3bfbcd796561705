package subpath

import "testing"

func TestWithin(t *testing.T) {
	for path, want := range map[string]bool{
		"/shop": true, "/shop/": true, "/shop/cart": true, "/shop/..cart": true,
		"/": false, "/shopping": false, "/shop/../etc": false, "shop": false, "": false,
	} {
		if got := Within(path, "/shop"); got != want {
			t.Errorf("%q is within /shop: %t, want %t", path, got, want)
		}
	}
}
