package conformance

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"agentdeck/core/testwait"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// tap is the recorder's own connection to a CLI's socket.
type tap struct {
	conn    *websocket.Conn
	calls   int64
	notices []gjson.Result
}

// querySocket notes the socket's answers, and returns the notifications since the
// last call: of those about the same thing, only the newest.
func (r *recorder) querySocket() (notifications []json.RawMessage) {
	if r.evidence.Socket == "" {
		return nil
	}
	if r.tap == nil {
		r.dial()
		r.evidence.Greet(r.call)
	}
	r.evidence.QueryAll(r.call)
	subject := func(n gjson.Result) string { return n.Get("[method," + r.evidence.Subject + "]").Raw }
	for i, n := range r.tap.notices {
		superseded := slices.ContainsFunc(r.tap.notices[i+1:], func(later gjson.Result) bool { return subject(later) == subject(n) })
		if !superseded && r.words.has(n.Get("method").Str) {
			notifications = append(notifications, r.words.trim(n))
		}
	}
	r.tap.notices = nil
	return notifications
}

func (r *recorder) dial() {
	client := &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", filepath.Join(r.rig.Home, r.evidence.Socket))
	}}}
	conn, _, err := websocket.Dial(context.Background(), "ws://localhost/", &websocket.DialOptions{HTTPClient: client})
	r.check(err)
	conn.SetReadLimit(-1)
	r.rig.T.Cleanup(func() { _ = conn.CloseNow() })
	r.tap = &tap{conn: conn}
}

// call implements [providertest.Caller].
func (r *recorder) call(method string, params []byte) []byte {
	ctx, cancel := context.WithTimeout(context.Background(), testwait.Timeout)
	defer cancel()
	if params == nil {
		r.check(r.tap.conn.Write(ctx, websocket.MessageText, mockmodel.JSON(`{"method":%s}`, method)))
		return nil
	}
	r.tap.calls++
	r.check(r.tap.conn.Write(ctx, websocket.MessageText,
		mockmodel.JSON(`{"id":%s,"method":%s,"params":%s}`, r.tap.calls, method, json.RawMessage(params))))
	for {
		_, data, err := r.tap.conn.Read(ctx)
		r.check(err)
		message := gjson.ParseBytes(data)
		if message.Get("method").Exists() {
			r.tap.notices = append(r.tap.notices, message)
			continue
		}
		c := change{Kind: answers, Name: method, Params: about(r.evidence, gjson.Parse(`{"params":`+string(params)+`}`))}
		result := message.Get("result")
		if result.Exists() {
			c.Data = r.words.trim(result)
		}
		r.note(method+string(c.Params), c)
		return []byte(result.Raw)
	}
}

// about returns what a message is about.
func about(e providertest.Evidence, message gjson.Result) json.RawMessage {
	return json.RawMessage(message.Get("[" + e.Subject + "]").Raw)
}

// fakeSocket stands in for a CLI's socket. It refuses what was not recorded.
type fakeSocket struct {
	evidence providertest.Evidence

	mu      sync.Mutex // also keeps an answer from overtaking a newer notification
	answers map[string]json.RawMessage
	clients []*websocket.Conn
}

func serveSocket(rig *providertest.Rig, e providertest.Evidence) (*fakeSocket, error) {
	path := filepath.Join(rig.Home, e.Socket)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	f := &fakeSocket{evidence: e, answers: map[string]json.RawMessage{}}
	go http.Serve(listener, f) //nolint:errcheck // it ends with the listener
	rig.T.Cleanup(func() { listener.Close() })
	return f, nil
}

func (f *fakeSocket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // the client has gone
	f.mu.Lock()
	f.clients = append(f.clients, conn)
	f.mu.Unlock()
	for {
		_, data, err := conn.Read(r.Context())
		if err != nil {
			return
		}
		if request := gjson.ParseBytes(data); request.Get("id").Exists() {
			f.answer(conn, request)
		}
	}
}

func (f *fakeSocket) answer(conn *websocket.Conn, request gjson.Result) {
	f.mu.Lock()
	defer f.mu.Unlock()
	id := json.RawMessage(request.Get("id").Raw)
	reply := mockmodel.JSON(`{"id":%s,"error":{"code":-32600,"message":"not recorded"}}`, id)
	if result := f.answers[request.Get("method").Str+string(about(f.evidence, request))]; result != nil {
		reply = mockmodel.JSON(`{"id":%s,"result":%s}`, id, result)
	}
	_ = conn.Write(context.Background(), websocket.MessageText, reply) // the next read fails too
}

func (f *fakeSocket) apply(c change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if c.Kind == answers {
		f.answers[c.Name+string(c.Params)] = c.Data
		return
	}
	f.clients = slices.DeleteFunc(f.clients, func(conn *websocket.Conn) bool {
		return conn.Write(context.Background(), websocket.MessageText, c.Data) != nil
	})
}
