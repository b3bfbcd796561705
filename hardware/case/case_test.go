//go:build e2e

package enclosure

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	// longestBridge is what a common printer spans with no support, in millimetres.
	longestBridge = 15
	// checkWidth is the stretch of x that case.scad gives each check.
	checkWidth = 200
)

type (
	point    struct{ x, y, z float64 }
	triangle [3]point
	edge     [2]point
)

// render runs OpenSCAD with the settings, and returns its mesh and what it said.
func render(t *testing.T, settings ...string) (mesh []triangle, said string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "out.stl")
	args := []string{"--hardwarnings", "-o", file, "case.scad"}
	for _, setting := range settings {
		args = append(args, "-D", setting)
	}
	cmd := exec.CommandContext(t.Context(), "openscad", args...)
	cmd.Env = []string{"HOME=" + t.TempDir()}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("openscad: %v: %s", err, out)
	}
	stl, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var points []point
	for line := range strings.Lines(string(stl)) {
		var p point
		if _, err := fmt.Sscanf(strings.TrimSpace(line), "vertex %g %g %g", &p.x, &p.y, &p.z); err == nil {
			points = append(points, p)
		}
	}
	for corners := range slices.Chunk(points, 3) {
		mesh = append(mesh, triangle(corners))
	}
	return mesh, string(out)
}

func (f triangle) edges() []edge { return []edge{{f[0], f[1]}, {f[1], f[2]}, {f[2], f[0]}} }

// downward is 1 for a face that looks straight at the printer's bed, and 0 for a wall.
func (f triangle) downward() float64 {
	a := point{f[1].x - f[0].x, f[1].y - f[0].y, f[1].z - f[0].z}
	b := point{f[2].x - f[0].x, f[2].y - f[0].y, f[2].z - f[0].z}
	normal := point{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
	return -normal.z / math.Sqrt(normal.x*normal.x+normal.y*normal.y+normal.z*normal.z)
}

// pieces groups the faces that are joined by their edges.
func pieces(mesh []triangle) (all [][]triangle) {
	unseen := map[edge]triangle{}
	for _, face := range mesh {
		for _, e := range face.edges() {
			unseen[e] = face
		}
	}
	var collect func(e edge) []triangle
	collect = func(e edge) []triangle {
		face, found := unseen[e]
		if !found {
			return nil
		}
		for _, own := range face.edges() {
			delete(unseen, own)
		}
		piece := []triangle{face}
		for _, own := range face.edges() {
			piece = append(piece, collect(edge{own[1], own[0]})...)
		}
		return piece
	}
	for _, face := range mesh {
		if piece := collect(face.edges()[0]); piece != nil {
			all = append(all, piece)
		}
	}
	return all
}

func bounds(mesh []triangle) (low, high point) {
	low, high = mesh[0][0], mesh[0][0]
	for _, face := range mesh {
		for _, p := range face {
			low = point{min(low.x, p.x), min(low.y, p.y), min(low.z, p.z)}
			high = point{max(high.x, p.x), max(high.y, p.y), max(high.z, p.z)}
		}
	}
	return low, high
}

func TestTheCaseIsOneSolidThatPrintsWithNoSupports(t *testing.T) {
	mesh, _ := render(t)
	count := map[edge]int{}
	for _, face := range mesh {
		for _, e := range face.edges() {
			count[e]++
		}
	}
	for e, n := range count {
		if n != 1 || count[edge{e[1], e[0]}] != 1 {
			t.Fatalf("the surface is not closed at %v", e)
		}
	}
	low, high := bounds(mesh)
	if n := len(pieces(mesh)); n != 1 || low.z != 0 {
		t.Errorf("it has %d pieces, and starts %g above the bed", n, low.z)
	}
	t.Logf("it measures %.1f by %.1f by %.1f mm", high.x-low.x, high.y-low.y, high.z)

	steep := slices.DeleteFunc(slices.Clone(mesh), func(f triangle) bool {
		onTheBed := max(f[0].z, f[1].z, f[2].z) == 0
		return onTheBed || f.downward() < math.Sqrt2/2+0.01
	})
	for _, overhang := range pieces(steep) {
		low, high := bounds(overhang)
		if low.z != high.z || max(high.x-low.x, high.y-low.y) > longestBridge {
			t.Errorf("the overhang from %v to %v is no short bridge", low, high)
		}
	}
}

func TestEachPartFitsAndIsHeld(t *testing.T) {
	for name, settings := range map[string][]string{
		"as shipped":       nil,
		"with other parts": {"oled_board=[25,27,1.6]", "oled_glass=[24.7,17,1.7]", "oled_hole_pitch=[21,22.5]", "zero_board=[18.2,24,1.6]", "wall=2.4"},
	} {
		t.Run(name, func(t *testing.T) {
			mesh, said := render(t, append(settings, `show="checks"`)...)
			touches := map[int]bool{}
			for _, face := range mesh {
				touches[int(face[0].x/checkWidth)] = true
			}
			checks := regexp.MustCompile(`ECHO: "(clear|meets) (.*)"`).FindAllStringSubmatch(said, -1)
			if len(checks) == 0 {
				t.Fatalf("no check ran: %s", said)
			}
			for i, check := range checks {
				if touches[i] != (check[1] == "meets") {
					t.Errorf("%s: want %q, but they touch: %v", check[2], check[1], touches[i])
				}
			}
		})
	}
}
