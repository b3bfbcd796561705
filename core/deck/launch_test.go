package deck_test

import (
	"errors"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

func choices(auto bool) session.Choices {
	return session.Choices{
		Auto: auto, Dirs: []string{"/home/ann/src/shop", "/home/ann/项目/商店", "/srv/a\nb"},
		Starters: []session.Starter{
			{Name: "claude", Label: "Claude Code", Resumes: true},
			{Name: "codex", Label: "Codex", Resumes: true},
			{Name: "claude-proxy", Label: "Claude Code"},
		},
		Past: []session.Past{
			{ID: "a1", Provider: "claude", Title: "fix login", Dir: "/src/shop", At: epoch.Add(-12 * time.Minute)},
			{ID: "b2", Provider: "claude", Profile: "claude-proxy", Dir: "/src/billing", At: epoch.Add(-50 * time.Hour)},
		},
	}
}

// answer finishes the one intent that is out, a look.
func (r *rig) answer(c session.Choices, err error) *rig {
	r.model, r.intents = r.model.Finish(r.intents[0], session.Result{Choices: c}, err, r.now), nil
	return r.advance()
}

func newMenu(auto bool) *rig  { return trio().tap(3).tap(2).tap(3).answer(choices(auto), nil) }
func resumeMenu() *rig        { return trio().tap(3).tap(2).tap(2).tap(3).answer(choices(true), nil) }
func historyMenu() *rig       { return resumeMenu().tap(3).answer(choices(true), nil) }
func modeMenu(auto bool) *rig { return newMenu(auto).tap(3).tap(3) }
func dangerMenu() *rig        { return modeMenu(true).tap(2).tap(3) }

func inShop(mode session.Mode) session.Intent {
	return session.Intent{Op: session.OpNew, Launch: session.Launch{
		Starter: "claude", Dir: "/home/ann/src/shop", Mode: mode, Confirmed: mode == session.Auto,
	}}
}

func TestNewStartsInSafeByDefaultAndSelectsTheAgent(t *testing.T) {
	r := modeMenu(true).tap(3).asked(t, inShop(session.Safe))
	r.model = r.model.Finish(r.intents[0], session.Result{Session: "pi-1"}, nil, r.now)
	r.advance().shows(t, deck.PageHome, "pi-1")
}

func TestAutoNeedsTheSettingAndThenAYes(t *testing.T) {
	modeMenu(false).tap(2).tap(3).shows(t, deck.PageHome, "claude-1").asked(t)
	dangerMenu().shows(t, deck.PageDanger, "claude-1").tap(3).says(t, "Not started").asked(t)
	dangerMenu().tap(2).tap(4).tap(3).tap(3).asked(t) // no is the default again
	dangerMenu().tap(2).tap(3).asked(t, inShop(session.Auto))
}

func TestResumeUsesTheSessionsOwnProfile(t *testing.T) {
	historyMenu().tap(2).tap(3).tap(3).asked(t, session.Intent{
		Op: session.OpResume, Launch: session.Launch{Starter: "claude-proxy", Conversation: "b2", Mode: session.Safe},
	})
}

func TestTheEmptyPageOffersNewAndResume(t *testing.T) {
	newRig().tap(1).shows(t, deck.PageNew, "").answer(choices(false), nil).tap(3).tap(3).tap(3).asked(t, inShop(session.Safe))
	newRig().tap(2).shows(t, deck.PageResume, "").tap(4).shows(t, deck.PageHome, "")
}

func TestALaunchMenuOutlivesTheSessionThatWasShown(t *testing.T) {
	modeMenu(false).change(dropFirstSession).tap(3).asked(t, inShop(session.Safe))
}

func TestALookThatFailsOrComesLateOpensNothing(t *testing.T) {
	resumeMenu().tap(3).answer(session.Choices{}, nil).shows(t, deck.PageResume, "claude-1")
	newRig().tap(1).answer(session.Choices{}, errors.New("no")).shows(t, deck.PageHome, "")
	newRig().tap(1).tap(4).answer(choices(true), nil).shows(t, deck.PageHome, "")
	newRig().tap(1).tap(3).says(t, "Still looking").shows(t, deck.PageNew, "")
}

func TestWithHostsNewFirstAsksWhere(t *testing.T) {
	where := trio().change(func(r *rig) { r.Hosts = []session.Host{{Name: "build"}} }).tap(3).tap(2).tap(3)
	far, want := choices(false), inShop(session.Safe)
	far.Host, want.Launch.Host = "build", "build"
	where.shows(t, deck.PageHost, "claude-1").tap(2).tap(3).
		asked(t, session.Intent{Op: session.OpChoices, Launch: session.Launch{Host: "build"}}).
		answer(far, nil).tap(3).tap(3).tap(3).asked(t, want)
}

func TestLostSessionsAreOfferedOnTheEmptyPageAndInActions(t *testing.T) {
	newRig().change(lostThree).tap(3).shows(t, deck.PageLost, "").tap(3).asked(t, session.Intent{Op: session.OpReopen})
	trio().change(lostThree).tap(3).tap(1).tap(3).tap(2).tap(3).asked(t, session.Intent{Op: session.OpDismissLost})
}
