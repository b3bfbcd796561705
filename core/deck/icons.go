package deck

import (
	"agentdeck/core/screen"
	"agentdeck/core/session"
)

var stateIcons = [...]screen.Icon{
	session.Unknown:       iconUnknown,
	session.Idle:          iconIdle,
	session.Running:       iconRunning,
	session.Done:          iconDone,
	session.Error:         iconError,
	session.NeedsInput:    iconInput,
	session.NeedsApproval: iconApproval,
}

func stateIcon(s *session.Session) screen.Icon {
	if s.Offline {
		return iconOffline
	}
	return stateIcons[s.State]
}

var runningSteps = [...]screen.Icon{iconRunning, `
....#..
....#..
#...#..
#.#.#.#
#.#.#.#
#.#.#.#
#.#.#.#`, `
#......
#.....#
#.....#
#...#.#
#...#.#
#.#.#.#
#.#.#.#`, `
.......
.......
..#....
#.#...#
#.#...#
#.#.#.#
#.#.#.#`}

var buttonNumbers = [...]screen.Icon{`
.#.
##.
.#.
.#.
###`, `
##.
..#
.#.
#..
###`, `
##.
..#
.#.
..#
##.`, `
#.#
#.#
###
..#
..#`}

// Marks on the pages and the rail.
const (
	iconRunning screen.Icon = `
..#....
..#....
..#.#..
..#.#..
#.#.#..
#.#.#.#
#.#.#.#`

	iconUnknown screen.Icon = `
..#.#..
.......
#.....#
.......
#.....#
.......
..#.#..`

	iconOffline screen.Icon = `
..#.#.#
.....#.
#...#.#
...#...
#.#...#
.#.....
#.#.#..`

	iconIdle screen.Icon = `
.......
..###..
.#...#.
.#...#.
.#...#.
..###..
.......`

	iconDone screen.Icon = `
.......
......#
.....##
#...##.
##.##..
.###...
..#....`

	iconError screen.Icon = `
.......
.#...#.
.##.##.
..###..
.##.##.
.#...#.
.......`

	iconInput screen.Icon = `
.#####.
##...##
####.##
###..##
#######
###.###
.#####.`

	iconApproval screen.Icon = `
...#...
..###..
..#.#..
.##.##.
.#####.
###.###
#######`

	iconDoneUnread screen.Icon = `
.#####.
#######
#####.#
####.##
#.#.###
##.####
.#####.`

	iconErrorUnread screen.Icon = `
.#####.
#.###.#
##.#.##
###.###
##.#.##
#.###.#
.#####.`

	iconSelected screen.Icon = `
...
#..
##.
###
##.
#..`

	iconFolder screen.Icon = `
###....
#..####
#.....#
#.....#
#.....#
#.....#
#######`
)

// The legend.
const (
	iconChoose = iconDone

	iconUp screen.Icon = `
.......
...#...
..###..
.#####.
#######
.......
.......`

	iconDown screen.Icon = `
.......
.......
#######
.#####.
..###..
...#...
.......`

	iconMenu screen.Icon = `
.......
#######
.......
#######
.......
#######
.......`

	iconFocus screen.Icon = `
##...##
#.....#
..###..
..###..
..###..
#.....#
##...##`

	// iconIgnore is a closed eye, since a cross would look like Deny.
	iconIgnore screen.Icon = `
.......
#.....#
.#####.
.......
.#.#.#.
#..#..#
.......`

	iconHome screen.Icon = `
...#...
..###..
.#####.
#######
.#...#.
.#.#.#.
.#.#.#.`

	iconBack screen.Icon = `
..#....
.##....
######.
.##...#
..#...#
......#
..####.`

	iconStop screen.Icon = `
.......
.#####.
.#####.
.#####.
.#####.
.#####.
.......`

	iconClose screen.Icon = `
...#...
.#.#.#.
#..#..#
#..#..#
#.....#
.#...#.
..###..`

	iconPlay screen.Icon = `
..#....
..##...
..###..
..####.
..###..
..##...
..#....`
)

const (
	iconNew screen.Icon = `
.......
...#...
...#...
.#####.
...#...
...#...
.......`

	iconHost screen.Icon = `
#######
#.....#
#.....#
#.....#
#######
...#...
.#####.`

	iconResume screen.Icon = `
..###..
.#...#.
#..#..#
#..##.#
#.....#
.#...#.
..###..`
)
