package deck

import (
	"time"

	"agentdeck/core/session"
)

// Page names what the deck shows.
//
// To add a page: name it here, give it a row in pages, and write the action that opens it in a file
// of its own, as lost.go does. List that action in actionsMenu, and add a scene to scenes_test.go.
type Page string

// The pages. Their names are in the JSON of agentdeck status.
const (
	PageHome    Page = "home" // also when there are no sessions
	PageAlert   Page = "alert"
	PageActions Page = "actions"
	PageClose   Page = "close"
	PageHost    Page = "host"
	PageNew     Page = "new"
	PageFolder  Page = "folder"
	PageResume  Page = "resume"
	PageHistory Page = "history"
	PageLost    Page = "lost"
	PageMode    Page = "mode"
	PageDanger  Page = "danger"
	PageToday   Page = "today"
	PageLimits  Page = "limits"
	PageAtReset Page = "at_reset"
)

// pages has, for every page, how it is drawn and what its buttons do.
var pages = map[Page]page{
	PageHome:    {draw: drawHome, buttons: homeButtons},
	PageAlert:   {draw: drawAlert, buttons: alertButtons},
	PageActions: menuPage, // below
	PageClose:   menuPage, // controls.go
	PageHost:    menuPage, // launch.go has this and the next six
	PageNew:     menuPage,
	PageFolder:  menuPage,
	PageResume:  menuPage,
	PageHistory: menuPage,
	PageMode:    menuPage,
	PageDanger:  menuPage,
	PageLost:    menuPage, // lost.go
	PageToday:   {draw: drawToday, buttons: todayButtons},
	PageLimits:  {draw: drawLimits, buttons: limitsButtons},
	PageAtReset: menuPage, // atreset.go
}

type page struct {
	// draw paints all but the legend and the rail, and returns when the picture next moves.
	// It takes the canvas by value, since a pointer to it would cost an allocation in every frame.
	draw    func(canvas) time.Time
	buttons func(view, *session.Snapshot) *layout
}

// menuPage is a list to choose from. The action that opens it supplies the [menu].
var menuPage = page{draw: drawMenu, buttons: menuButtons}

// actionsMenu lists what button 3 offers on HOME. Items that come and go are last, so that the others keep their places.
func actionsMenu(l Language, s *session.Snapshot, id string) []item {
	items := []item{
		{icon: iconFocus, label: l.Tr("Focus"), hint: l.Tr("Go to its terminal"), choose: focus},
		{icon: iconNew, label: l.Tr("New"), hint: l.Tr("Start an agent"), choose: openNew},
		{icon: iconResume, label: l.Tr("Resume"), hint: l.Tr("Reopen a session"), choose: openResume},
		{icon: iconToday, label: l.Tr("Today"), hint: l.Tr("Waits, work, cost"), choose: openToday},
		{icon: iconClose, label: l.Tr("Close"), hint: l.Tr("End this agent"), choose: confirmClose},
	}
	if s.LimitStopOf(id).OffersContinue() {
		items = append(items, item{icon: iconPlay, label: l.Tr("At the reset"), hint: l.Tr("Continue then"), choose: openAtReset})
	}
	if len(s.Limits()) > 0 {
		items = append(items, item{icon: iconLimits, label: l.Tr("Limits"), hint: l.Tr("Used, and resets"), choose: openLimits})
	}
	if s.Lost > 0 {
		items = append(items, item{icon: iconResume, label: string(appendLost(nil, l, s)), hint: l.Tr("After a restart"), choose: openLost})
	}
	return items
}

func openActions(pc *pressContext) {
	l := pc.words()
	id := pc.view.session
	pc.menu = menu{page: PageActions, session: id, title: l.Tr("Actions"), items: actionsMenu(l, pc.snapshot, id)}
}
