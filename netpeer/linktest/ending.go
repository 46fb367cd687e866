package linktest

import (
	"errors"

	"github.com/retick/retick/netpeer"
)

// checkCloseDelivers closes without a Flush, before the peer has read anything.
func checkCloseDelivers(t *trial) {
	sizes := []int{10, 100_000, 1, 500}
	for id, size := range sizes {
		t.a.mustSend(payload(id, size))
	}
	t.expect("Close", t.a.close(), nil)

	for id, size := range sizes {
		t.b.expectMessage(payload(id, size))
	}
	t.expect("the peer's Closed event", t.b.expectClosed(), netpeer.ErrClosed)
	t.expect("Close after Closed", t.b.close(), nil)
	t.b.expectSilence("after Closed and Close")
}

func checkUseAfterClose(t *trial) {
	t.expect("Close", t.a.close(), nil)
	t.a.expectRefusal("after Close")
	t.expect("the Closed event of the end that closed", t.a.expectClosed(), netpeer.ErrClosed)
	t.expect("a second Close", t.a.close(), nil)
	t.a.expectSilence("after a second Close")
	t.expect("the peer's Closed event", t.b.expectClosed(), netpeer.ErrClosed)
}

func checkBothClose(t *trial) {
	t.expect("Close", t.a.close(), nil)
	t.expect("the peer's Close", t.b.close(), nil)
	t.expect("the Closed event", t.a.expectClosed(), netpeer.ErrClosed)
	t.expect("the peer's Closed event", t.b.expectClosed(), netpeer.ErrClosed)
}

func checkFailure(t *trial) {
	if t.Break == nil {
		t.skipped = true
		return
	}
	t.Break()
	if err := t.a.expectClosed(); errors.Is(err, netpeer.ErrClosed) {
		t.fail("a broken path was reported as an orderly close: %w", err)
	}
}
