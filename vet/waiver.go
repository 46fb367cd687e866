package vet

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strings"
)

const directive = "//retick:allow"

// A waiver allows a hazard on some lines, and in all that they call.
type waiver struct {
	Hazard      Hazard
	File        string
	First, Last int
}

// waivers returns those of a file, and a finding for each that is mistaken.
func (s *source) waivers(file *ast.File) (waivers []waiver, mistakes []Finding) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if !hasPrefix(comment.Text, directive, "// "+directive[2:]) {
				continue
			}
			at := s.position(comment.Pos())
			hazards, mistake := parseWaiver(comment.Text)
			if mistake != "" {
				mistakes = append(mistakes, Finding{at, badWaiver, mistake, remedies[badWaiver], []Call{}})
			}
			for _, hazard := range hazards {
				waivers = append(waivers, waiver{hazard, at.File, at.Line, s.lastWaived(file, group, at.Line)})
			}
		}
	}
	return waivers, mistakes
}

func parseWaiver(comment string) (hazards []Hazard, mistake string) {
	comment, _, _ = strings.Cut(comment, " // ") // another comment is no reason
	words := strings.Fields(comment)
	if words[0] != directive {
		return nil, "a waiver begins with " + directive + ", exactly"
	}
	if len(words) == 1 {
		return nil, "the waiver names no hazard"
	}
	for name := range strings.SplitSeq(words[1], ",") {
		if _, known := remedies[Hazard(name)]; !known || Hazard(name) == badWaiver {
			waivable := slices.DeleteFunc(slices.Sorted(maps.Keys(remedies)), func(h Hazard) bool { return h == badWaiver })
			return nil, fmt.Sprintf("there is no hazard %q, only %s", name, strings.Trim(fmt.Sprint(waivable), "[]"))
		}
		hazards = append(hazards, Hazard(name))
	}
	if len(words) == 2 {
		return nil, "the waiver gives no reason"
	}
	return hazards, ""
}

// lastWaived returns the last line that a comment covers: its own if it follows code, the
// end of the function that it documents, or else the line below its group.
func (s *source) lastWaived(file *ast.File, group *ast.CommentGroup, line int) int {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Doc == group {
				return s.position(node.End()).Line
			}
		case *ast.CommentGroup, *ast.Comment:
			continue
		}
		if node.Pos() < group.Pos() && (s.position(node.Pos()).Line == line || s.position(node.End()).Line == line) {
			return line
		}
	}
	return s.position(group.End()).Line + 1
}

// waives reports whether a hazard is allowed at any of some places.
func (p *program) waives(hazard Hazard, places ...Position) bool {
	for _, at := range places {
		for _, w := range p.waivers[at.File] {
			if w.Hazard == hazard && w.First <= at.Line && at.Line <= w.Last {
				return true
			}
		}
	}
	return false
}
