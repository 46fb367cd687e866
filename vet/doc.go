// Package vet finds nondeterminism in game code: what a system does, itself or through
// anything that it calls, that can make two peers disagree.
//
// [Check] examines packages as one program, for "retick vet" or a test. [Analyzer] does the
// same a package at a time, for "go vet -vettool" and other drivers.
//
// Each package is first lowered to a summary, which says how values move through its
// functions. Summaries are then linked and run on sets of pointers until nothing changes.
// That shows what each call may reach and what each write may change. A function is run
// apart for each phase and for each pair of latest callers, so a helper that drawing code
// shares with a system does not bring the two together.
package vet
