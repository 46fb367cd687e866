// Package physics is two-dimensional rigid-body physics in fixed point. All of its state is
// in the world, so it rolls back exactly, and gives the same bits on every platform.
//
// Units are metres, kilograms, seconds and radians. Y is up, and angles go anticlockwise.
//
// # Setting up
//
// [Declare] declares a game's [Space]. List [Space.Step] among the game's systems, and call
// [Space.SetGravity] in its Start.
//
// # Bodies and shapes
//
// [Static], [Kinematic] and [Dynamic] return a [Body]. [Circle], [Box], [Capsule], [Segment]
// and [Polygon] return a [Shape], and [Chain] and [Loop] the shapes of terrain. [Space.Spawn]
// makes an entity of them, which can have the game's own components too.
//
// [Space.Body] reads a body, and [Space.Mut] changes its velocity or pushes it.
// [Space.Attach], [Space.Teleport] and the like change the rest.
//
// # Contacts
//
// Systems after the step read [Space.Began] and [Space.Ended]. [Space.Contacts] says what
// touches now. A shape's layers, group, Sensor and OneWay decide what collides, and
// [Space.StepWith] lets the game decide.
//
// # Joints
//
// [Revolute], [Distance] and the other functions that return a [Joint] go to [Space.Join].
//
// # Queries
//
// [Space.At], [Space.Nearest], [Space.InBox] and [Space.Overlapping] find shapes by place.
// [Space.Ray], [Space.RayAll] and [Space.Cast] find what a move would hit. [Space.Move] walks
// a character.
//
// # Drawing
//
// [Space.Draw] hands everything to a [Drawer]. Package picture writes PNG and SVG.
package physics
