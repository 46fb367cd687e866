package web

import (
	"strconv"
	"strings"
	"syscall/js"
	"time"

	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// staleAfter is the pause in drawing, as in a hidden tab, after which waiting effects are old news.
const staleAfter = 500 * time.Millisecond

// A stage shows a world to JavaScript, whether that is a match's or a replay's.
type stage struct {
	screen       *screen.Screen
	began, drawn time.Time
	buffer       js.Value // a Uint8Array, which each picture reuses
}

func newStage(world *sim.World) *stage {
	return &stage{screen: screen.Open(world), began: time.Now(), buffer: toBytes(nil)}
}

// feed takes the stick's x and y, a bit for each button, the pointer's x and y, and the wheel.
func (s *stage) feed(args []js.Value) error {
	r := screen.Reading{X: args[0].Float(), Y: args[1].Float(), Pixel: screen.Point{X: args[3].Float(), Y: args[4].Float()}, Wheel: args[5].Float()}
	bits := args[2].Int()
	for i := range r.Buttons {
		r.Buttons[i] = bits>>i&1 != 0
	}
	s.screen.Feed(r)
	return nil
}

// draw takes the width and the height from the arguments.
func (s *stage) draw(args []js.Value, shot screen.Shot) js.Value {
	now := time.Now()
	if now.Sub(s.drawn) > staleAfter {
		s.screen.Skip()
	}
	s.drawn = now
	shot.Width, shot.Height, shot.Time = args[0].Float(), args[1].Float(), now.Sub(s.began)
	data := s.screen.Draw(shot).Bytes()
	if s.buffer.Length() < len(data) {
		s.buffer = js.Global().Get("Uint8Array").New(2 * len(data))
	}
	js.CopyBytesToJS(s.buffer, data)
	return s.buffer.Call("subarray", 0, len(data))
}

// stateAsJSON returns an object with a key for each column. A component is an object by
// entity, a table is an array, and a resource is its value.
func stateAsJSON(state []byte) (js.Value, error) {
	image, err := snapshot.Parse(state)
	if err != nil {
		return js.Undefined(), err
	}
	var columns []string
	for _, column := range image.Schema() {
		var rows []string
		for row := range image.Rows(column.Name) {
			var key []byte
			if row.Entity != (snapshot.ID{}) {
				key = []byte(`"` + row.Entity.String() + `":`)
			}
			rows = append(rows, string(row.Value.AppendJSON(key)))
		}
		value := strings.Join(rows, ",")
		switch column.Role {
		case snapshot.RoleEntities:
			continue
		case snapshot.RoleComponent, snapshot.RoleCosmetic:
			value = "{" + value + "}"
		case snapshot.RoleTable:
			value = "[" + value + "]"
		}
		columns = append(columns, strconv.Quote(column.Name)+":"+value)
	}
	return js.ValueOf("{" + strings.Join(columns, ",") + "}"), nil
}
