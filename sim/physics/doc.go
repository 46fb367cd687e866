// Package physics is two-dimensional rigid-body physics that rolls back exactly.
package physics
