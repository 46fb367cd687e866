package main

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/screen"
)

// A control is something to hold down: any of some keys, or a button of a gamepad.
type control struct {
	keys   []ebiten.Key
	button ebiten.StandardGamepadButton
}

// The same controls as in a browser. Keys go by their places on a US keyboard.
var (
	left    = control{[]ebiten.Key{ebiten.KeyArrowLeft, ebiten.KeyA}, ebiten.StandardGamepadButtonLeftLeft}
	right   = control{[]ebiten.Key{ebiten.KeyArrowRight, ebiten.KeyD}, ebiten.StandardGamepadButtonLeftRight}
	up      = control{[]ebiten.Key{ebiten.KeyArrowUp, ebiten.KeyW}, ebiten.StandardGamepadButtonLeftTop}
	down    = control{[]ebiten.Key{ebiten.KeyArrowDown, ebiten.KeyS}, ebiten.StandardGamepadButtonLeftBottom}
	buttons = [...]control{
		{[]ebiten.Key{ebiten.KeySpace}, ebiten.StandardGamepadButtonRightBottom},
		{[]ebiten.Key{ebiten.KeyJ, ebiten.KeyZ}, ebiten.StandardGamepadButtonRightLeft},
		{[]ebiten.Key{ebiten.KeyK, ebiten.KeyX}, ebiten.StandardGamepadButtonRightRight},
		{[]ebiten.Key{ebiten.KeyL, ebiten.KeyC}, ebiten.StandardGamepadButtonRightTop},
	}
)

// readPad returns the keyboard, the mouse and all gamepads as one pad.
func readPad(density float64) (pad screen.Pad) {
	gamepads := ebiten.AppendGamepadIDs(nil)
	held := func(c control) bool {
		return slices.ContainsFunc(c.keys, ebiten.IsKeyPressed) ||
			slices.ContainsFunc(gamepads, func(id ebiten.GamepadID) bool { return ebiten.IsStandardGamepadButtonPressed(id, c.button) })
	}
	axis := func(less, more control) (tilt float64) {
		if held(less) {
			tilt--
		}
		if held(more) {
			tilt++
		}
		return tilt
	}
	pad.X, pad.Y = axis(left, right), axis(down, up)
	for _, id := range gamepads {
		pad.X += settle(ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal))
		pad.Y -= settle(ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickVertical))
	}
	for i, button := range buttons {
		pad.Buttons[i] = held(button)
	}
	x, y := ebiten.CursorPositionF()
	pad.Pointer = screen.Pointer{
		X: x / density, Y: y / density,
		Down: ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft), Alt: ebiten.IsMouseButtonPressed(ebiten.MouseButtonRight),
	}
	return pad
}

// settle steadies a stick, since each change of input costs the others a rollback.
func settle(tilt float64) float64 {
	const deadZone, notches = 0.2, 8
	if math.Abs(tilt) < deadZone {
		return 0
	}
	return math.Round(tilt*notches) / notches
}

// hands pass the pad from the window's frames to the match's ticks. A fast display has several
// frames to a tick, so a press is kept until a tick has taken it.
type hands struct{ held, pressed screen.Pad }

func (h *hands) hold(pad screen.Pad) {
	h.held, h.pressed = pad, withPresses(pad, h.pressed)
}

func (h *hands) take() screen.Pad {
	pad := withPresses(h.held, h.pressed)
	h.pressed = screen.Pad{}
	return pad
}

// withPresses returns a pad that also has the buttons of another down.
func withPresses(pad, other screen.Pad) screen.Pad {
	for i, pressed := range other.Buttons {
		pad.Buttons[i] = pad.Buttons[i] || pressed
	}
	pad.Pointer.Down = pad.Pointer.Down || other.Pointer.Down
	pad.Pointer.Alt = pad.Pointer.Alt || other.Pointer.Alt
	return pad
}
