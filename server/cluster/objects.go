package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/internal/errs"
	"github.com/retick/retick/session/authority"
	"github.com/retick/retick/snapshot"
)

// Each shared room has a subject in one stream. An entry is one or more messages there, which
// are numbered without a gap. Each write names the message that it follows, so a server that has
// lost a room can add nothing behind the back of the one that has it.
const (
	objectStream, objectSubjects = "retick-1-objects", "retick.1.objects."

	numberHeader, pieceHeader, wholeHeader, writerHeader = "Number", "Piece", "Whole", "Writer"

	pieceBytes = 512 << 10

	// DefaultMaxStore is how many bytes the objects of all rooms may take.
	DefaultMaxStore = 1 << 30
)

// errDamaged says that the store has lost something that it had acknowledged.
var errDamaged = errs.Reword(snapshot.ErrDamaged, "the object store is damaged")

type objects struct {
	js       jetstream.JetStream
	stream   jetstream.Stream
	maxStore int64
	audit    *audit // nil unless the store is embedded, in a folder that lasts

	sizing  sync.Mutex
	size    int64
	sizedAt time.Time
}

func (n *Node) openObjects(ctx context.Context, c Config) (err error) {
	if n.js, err = jetstream.New(n.conn); err != nil {
		return err
	}
	err = n.persist(ctx, func(ctx context.Context) (err error) {
		if n.stream, err = n.js.Stream(ctx, objectStream); errors.Is(err, jetstream.ErrStreamNotFound) && n.audit.expectsNothing() {
			n.stream, err = n.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: objectStream, Description: "the persistent objects of shared rooms",
				Subjects: []string{objectSubjects + "*"}, Storage: jetstream.FileStorage, Replicas: n.replicas(),
			})
		}
		return err
	})
	if n.maxStore = c.MaxStore; n.audit != nil {
		return n.audit.check(ctx, n.stream, err)
	}
	return err
}

// A piece is one message of a room.
type piece struct {
	sequence, number uint64
	index, count     int
	whole            bool
	writer           string
	data             []byte
}

func pieceOf(m *jetstream.RawStreamMsg) (p piece, err error) {
	p = piece{sequence: m.Sequence, whole: m.Header.Get(wholeHeader) != "", writer: m.Header.Get(writerHeader), data: m.Data}
	if _, err := fmt.Sscanf(m.Header.Get(numberHeader)+" "+m.Header.Get(pieceHeader), "%d %d/%d", &p.number, &p.index, &p.count); err != nil {
		return p, fmt.Errorf("%w: message %d is not a part of an entry", errDamaged, m.Sequence)
	}
	return p, nil
}

// A journal is one room's part of the stream, as its one writer knows it.
type journal struct {
	node            *Node
	subject, writer string
	last            piece
	bytes           int
}

// OpenRoom implements server.ObjectStore. What it cannot read gives an error, never an empty room.
func (n *Node) OpenRoom(ctx context.Context, name string) (entries [][]byte, add func(context.Context, []byte, bool) error, err error) {
	j := &journal{node: n, subject: objectSubjects + entryName(name), writer: rand.Text()}
	var pieces [][]byte
	for sound, based := true, false; ; {
		var m *jetstream.RawStreamMsg
		err := n.persist(ctx, func(ctx context.Context) (err error) {
			if m, err = n.stream.GetMsg(ctx, j.last.sequence+1, jetstream.WithGetMsgSubject(j.subject)); errors.Is(err, jetstream.ErrMsgNotFound) {
				return nil
			}
			return err
		})
		if err != nil {
			return nil, nil, fmt.Errorf("reading the object store: %w", err)
		}
		if m == nil {
			if !sound || len(entries) > 0 && !based || j.last.number < n.audit.lastOf(j.subject) {
				return nil, nil, fmt.Errorf("%w: some of what was written for the room is missing", errDamaged)
			}
			return entries, j.add, nil
		}
		p, err := pieceOf(m)
		if err != nil {
			return nil, nil, err
		}
		if p.number != j.last.number+1 { // which is no loss if a whole entry follows
			sound, pieces = false, nil
		}
		if p.index == 1 { // what came before it may have been cut short, and was then never acknowledged
			pieces = nil
		}
		j.last, j.bytes, pieces = p, j.bytes+len(p.data), append(pieces, p.data)
		if p.index == p.count && len(pieces) == p.count {
			if p.whole {
				entries, sound, based = nil, true, true
			}
			entries = append(entries, bytes.Join(pieces, nil))
		}
	}
}

func (j *journal) add(ctx context.Context, entry []byte, whole bool) error {
	n := j.node
	// A full store still takes a room that shrinks, or nobody could make space.
	if size, err := n.storeSize(ctx, len(entry)); err != nil {
		return err
	} else if size > n.maxStore && (!whole || len(entry) > j.bytes) {
		return fmt.Errorf("%w: it may take %d bytes", authority.ErrStoreFull, n.maxStore)
	}
	var first uint64
	parts := slices.Collect(slices.Chunk(entry, pieceBytes))
	for i, data := range parts {
		if err := j.write(ctx, piece{number: j.last.number + 1, index: i + 1, count: len(parts), whole: whole, data: data}); err != nil {
			return err
		}
		if i == 0 {
			first = j.last.sequence
		}
	}
	if j.bytes += len(entry); whole {
		j.bytes = len(entry)
		_ = n.request(ctx, func(ctx context.Context) error { // or the next whole entry clears them away
			return n.stream.Purge(ctx, jetstream.WithPurgeSubject(j.subject), jetstream.WithPurgeSequence(first))
		})
		n.sizing.Lock()
		defer n.sizing.Unlock()
		n.sizedAt = time.Time{}
	}
	return nil
}

var errOvertaken = errors.New("another server has written to the room")

// write may find that a try which had no answer has landed after all.
func (j *journal) write(ctx context.Context, p piece) error {
	m := &nats.Msg{Subject: j.subject, Data: p.data, Header: nats.Header{
		numberHeader: {strconv.FormatUint(p.number, 10)}, pieceHeader: {fmt.Sprint(p.index, "/", p.count)}, writerHeader: {j.writer},
	}}
	if p.whole {
		m.Header.Set(wholeHeader, "1")
	}
	overtaken := false
	err := j.node.persist(ctx, func(ctx context.Context) error {
		ack, err := j.node.js.PublishMsg(ctx, m, jetstream.WithExpectLastSequencePerSubject(j.last.sequence))
		if err == nil {
			p.sequence = ack.Sequence
			return nil
		}
		if last, failure := j.node.stream.GetLastMsgForSubject(ctx, j.subject); failure == nil && last.Sequence != j.last.sequence {
			landed, _ := pieceOf(last)
			p.sequence, overtaken = last.Sequence, landed.writer != j.writer || landed.number != p.number
			return nil
		}
		return err
	})
	if overtaken {
		return errOvertaken
	}
	if j.last = p; err != nil {
		return fmt.Errorf("writing to the object store: %w", err)
	}
	return j.node.audit.note(j.subject, p.number)
}

// storeSize returns about how many bytes the stream would take with some more.
func (n *Node) storeSize(ctx context.Context, more int) (int64, error) {
	n.sizing.Lock()
	defer n.sizing.Unlock()
	if time.Since(n.sizedAt) > time.Second || n.size+int64(more) > n.maxStore {
		err := n.persist(ctx, func(ctx context.Context) error {
			stream, err := n.js.Stream(ctx, objectStream) // Info would write to the handle that others are using
			if err == nil {
				n.size, n.sizedAt = int64(stream.CachedInfo().State.Bytes), time.Now()
			}
			return err
		})
		if err != nil {
			return 0, fmt.Errorf("asking the size of the object store: %w", err)
		}
	}
	n.size += int64(more)
	return n.size, nil
}
