package main

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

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
	mouseButtons = map[screen.Button]ebiten.MouseButton{
		screen.MouseLeft: ebiten.MouseButtonLeft, screen.MouseRight: ebiten.MouseButtonRight, screen.MouseMiddle: ebiten.MouseButtonMiddle,
	}
)

// readPad returns the keyboard, the mouse and all gamepads as one reading.
func readPad(density float64) (pad screen.Reading) {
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
	for button, mouse := range mouseButtons {
		pad.Buttons[button] = ebiten.IsMouseButtonPressed(mouse)
	}
	pad.Buttons[screen.Shift], pad.Buttons[screen.Ctrl] = ebiten.IsKeyPressed(ebiten.KeyShift), ebiten.IsKeyPressed(ebiten.KeyControl)
	for n := range screen.Button(10) {
		pad.Buttons[screen.Digit0+n] = ebiten.IsKeyPressed(ebiten.KeyDigit0 + ebiten.Key(n))
	}
	x, y := ebiten.CursorPositionF()
	pad.Pixel = screen.Point{X: x / density, Y: y / density}
	_, pad.Wheel = ebiten.Wheel()
	return pad
}

// beforeClicks returns the last frame's reading, with the mouse's buttons up that have gone down
// since. Without it, clicks in two frames running would read as one long press.
func beforeClicks(last screen.Reading) screen.Reading {
	for button, mouse := range mouseButtons {
		last.Buttons[button] = last.Buttons[button] && !inpututil.IsMouseButtonJustPressed(mouse)
	}
	last.Wheel = 0
	return last
}

// settle steadies a stick, since each change of input costs the others a rollback.
func settle(tilt float64) float64 {
	const deadZone, notches = 0.2, 8
	if math.Abs(tilt) < deadZone {
		return 0
	}
	return math.Round(tilt*notches) / notches
}
