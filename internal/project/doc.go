// Package project holds the tests that are about the project as a whole: its
// layering, its docs, and its programs run as processes.
package project
