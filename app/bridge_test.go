package app

import (
	"encoding/json"
	"fmt"
	"image/png"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/app/server"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/providers/providertest"
)

type bridge struct {
	server.BridgeFile
	u       *user
	conn    net.Conn
	answers *json.Decoder
}

func (u *user) bridge() *bridge {
	u.T.Helper()
	b := &bridge{u: u}
	b.conn, b.BridgeFile = u.DialBridge()
	u.Must(b.conn.SetDeadline(time.Now().Add(testwait.Timeout)))
	b.answers = json.NewDecoder(b.conn)
	return b
}

// ask sends a line, with the token in place of TOKEN.
func (b *bridge) ask(line string) protocol.Response {
	b.u.T.Helper()
	_, err := fmt.Fprintln(b.conn, strings.ReplaceAll(line, "TOKEN", b.Token))
	b.u.Must(err)
	return b.next()
}

func (b *bridge) next() (r protocol.Response) {
	b.u.T.Helper()
	b.u.Must(b.answers.Decode(&r))
	return r
}

func TestTheBridgeTakesFourOperationsAndRefusesTheRest(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	for line, refusal := range map[string]string{
		`{"token":"TOKEN","op":"status"}`:                                     "",
		`{"token":"TOKEN","op":"press","button":1}`:                           "",
		`{"token":"TOKEN","op":"button_down","button":2}`:                     "",
		`{"token":"TOKEN","op":"button_up","button":2}`:                       "",
		`{"token":"TOKEN","op":"press","button":5}`:                           "no button 5",
		`{"token":"TOKEN","op":"quit"}`:                                       `no operation "quit"`,
		`{"token":"TOKEN","op":"do","params":{"op":"focus"}}`:                 `no operation "do"`,
		`{"token":"TOKENx","op":"status"}`:                                    "wrong token",
		`{"op":"status"}`:                                                     "wrong token",
		`GET / HTTP/1.1`:                                                      "not a request",
		`{"token":"TOKEN","op":"status"` + strings.Repeat(" ", 60<<10) + `}`:  "",
		`{"token":"TOKEN","op":"status"` + strings.Repeat(" ", 200<<10) + `}`: "longer than 64 KiB",
	} {
		r := u.bridge().ask(line)
		if r.OK != (refusal == "") || !strings.Contains(r.Error, refusal) || !r.OK && r.Status != nil {
			t.Errorf("%.60s: ok %v, error %q; want %q", line, r.OK, r.Error, refusal)
		}
	}
}

func TestTheBridgeIsPrivateAndItsTokenOutlivesRestarts(t *testing.T) {
	u := newUser(t)
	daemon := u.Daemon()
	first := u.bridge()
	daemon.Kill()
	u.Daemon()
	if b := u.bridge(); b.Token != first.Token || len(b.Token) < 20 || !strings.HasPrefix(b.Address, "127.0.0.1:") {
		t.Errorf("first %+v, then %+v", first.BridgeFile, b.BridgeFile)
	}
	files, _ := filepath.Glob(u.StatePath("*"))
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not for its owner alone (%v)", file, err)
		}
	}
}

func TestAFollowerGetsEachChangeAndTheFrameThatTheCommandSaves(t *testing.T) {
	u := newUser(t)
	u.Configure("[deck]\nmotion = false")
	u.Daemon()
	b := u.bridge()
	empty := b.ask(`{"token":"TOKEN","op":"status","follow":true}`)

	path := filepath.Join(u.Root, "deck.png")
	u.Run("frame", "--png", path)
	file, err := os.Open(path)
	u.Must(err)
	defer file.Close()
	picture, err := png.Decode(file)
	u.Must(err)
	frame := screen.Frame(empty.Frame)
	for i := range screen.Width * screen.Height {
		x, y := i%screen.Width, i/screen.Width
		if red, _, _, _ := picture.At(x, y).RGBA(); red > 0 != frame.Lit(x, y) {
			t.Fatalf("the PNG differs from the Bridge's frame at %d,%d", x, y)
		}
	}

	u.StandIn(providertest.Options{}).Set(session.NeedsApproval)
	r := b.next()
	for r.Status.Page != deck.PageAlert {
		r = b.next()
	}
	if screen.Frame(r.Frame) == frame {
		t.Error("the alert has the empty page's frame")
	}
}

func TestAFollowerThatHasNoMoreToSayStillGetsEachChange(t *testing.T) {
	u := newUser(t)
	u.Configure("[deck]\nmotion = false")
	u.Daemon()
	const follow = `{"token":"TOKEN","op":"status","follow":true,"no_frame":true}`
	b := u.bridge()
	b.ask(follow)
	u.Must(b.conn.(*net.TCPConn).CloseWrite())
	for range 200 { // those that have really gone must give up their places, though nothing changes
		u.Wait("a place", func() bool {
			gone := u.bridge()
			defer gone.conn.Close()
			_, _ = fmt.Fprintln(gone.conn, strings.ReplaceAll(follow, "TOKEN", gone.Token))
			var r protocol.Response
			return gone.answers.Decode(&r) == nil && r.OK
		})
	}
	u.Must(b.conn.SetDeadline(time.Now().Add(testwait.Timeout)))
	u.StandIn(providertest.Options{}).Set(session.NeedsApproval)
	for b.next().Status.Page != deck.PageAlert {
		continue
	}
}
