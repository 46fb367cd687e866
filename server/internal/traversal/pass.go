package traversal

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pion/stun/v4"
	"github.com/pion/turn/v5"

	"github.com/retick/retick/internal/signal"
)

// Lifetime is how long a password can make new relays. Those that it has made last as long as its pass.
const Lifetime = 10 * time.Minute

// A Pass is one player's right to relays.
type Pass struct {
	server     *Server
	id, secret string
	room       string

	// The server's lock guards these.
	relays int
	spent  signal.Allowance
}

// Admit returns a pass for a player in a room.
func (s *Server) Admit(room string) *Pass {
	p := &Pass{server: s, id: rand.Text(), secret: rand.Text(), room: room}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passes[p.id] = p
	return p
}

// Issue returns what to give the TURN client, for the next Lifetime.
func (p *Pass) Issue(now time.Time) (username, password string) {
	username = fmt.Sprintf("%d:%s", now.Add(Lifetime).Unix(), p.id)
	return username, p.password(username)
}

func (p *Pass) password(username string) string {
	mac := hmac.New(sha256.New, []byte(p.secret))
	mac.Write([]byte(username))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

// Revoke voids its passwords, and closes its relays.
func (p *Pass) Revoke() {
	s := p.server
	var open []*relay
	s.mu.Lock()
	delete(s.passes, p.id)
	for _, r := range s.relays {
		if len(open) == p.relays {
			break
		} else if r.pass == p {
			open = append(open, r)
		}
	}
	s.mu.Unlock()
	for _, r := range open {
		_ = r.Close() // pion sees that, and drops the allocation
	}
}

func (s *Server) authenticate(request *turn.RequestAttributes) (id string, key []byte, ok bool) {
	digits, id, _ := strings.Cut(request.Username, ":")
	expiry, err := strconv.ParseInt(digits, 10, 64)
	s.mu.Lock()
	p := s.passes[id]
	s.mu.Unlock()
	if p == nil || err != nil || request.Method == stun.MethodAllocate && time.Now().Unix() > expiry {
		return "", nil, false
	}
	return id, turn.GenerateAuthKey(request.Username, request.Realm, p.password(request.Username)), true
}
