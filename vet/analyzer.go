package vet

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Analyzer reports the hazards that come to light in a package: those that it and its
// imports have together, and its imports alone do not. One that lies in an import is
// reported at the call that leads there.
var Analyzer = &analysis.Analyzer{
	Name:      "retick",
	Doc:       "find nondeterminism in game code\n\nWaive a finding with " + directive + " HAZARD reason.",
	Run:       analyze,
	FactTypes: []analysis.Fact{new(knowledge)},
}

// knowledge is what a package hands to its importers. It includes that of its own imports,
// because drivers pass a package's facts on for one level only.
type knowledge struct {
	Summaries []*summary
	Reported  []string // keys, sorted
}

// AFact marks it as an analysis.Fact.
func (*knowledge) AFact() {}

func (k *knowledge) String() string { return fmt.Sprintf("summaries of %d packages", len(k.Summaries)) }

func analyze(pass *analysis.Pass) (any, error) {
	if isStandard(pass) || trusted(pass.Pkg.Path()) {
		return nil, nil
	}
	var known knowledge
	for _, imported := range pass.Pkg.Imports() {
		var more knowledge
		pass.ImportPackageFact(imported, &more)
		known.Summaries, known.Reported = append(known.Summaries, more.Summaries...), append(known.Reported, more.Reported...)
	}
	own := pass.Module == nil || pass.Module.Version == ""
	s, findings := summarize(pass.Fset, pass.Files, pass.Pkg, pass.TypesInfo, own)
	known.Summaries = append(known.Summaries, s)
	slices.SortFunc(known.Summaries, func(a, b *summary) int { return strings.Compare(a.Path, b.Path) })
	known.Summaries = slices.CompactFunc(known.Summaries, func(a, b *summary) bool { return a.Path == b.Path })

	if own && len(s.Files) > 0 {
		reports := slices.DeleteFunc(link(known.Summaries).reports(), func(r report) bool { return slices.Contains(known.Reported, r.key) })
		for _, r := range reports {
			known.Reported = append(known.Reported, r.key)
		}
		for _, finding := range append(findings, place(reports, s.Files)...) {
			pass.Report(diagnostic(pass, finding))
		}
	}
	slices.Sort(known.Reported)
	known.Reported = slices.Compact(known.Reported)
	pass.ExportPackageFact(&known)
	return nil, nil
}

func isStandard(pass *analysis.Pass) bool {
	if pass.Module != nil && pass.Module.Path != "" {
		return pass.Module.Path == "std" || pass.Module.Path == "cmd"
	}
	first, _, _ := strings.Cut(pass.Pkg.Path(), "/")
	return !strings.Contains(first, ".") && first != "command-line-arguments"
}

func diagnostic(pass *analysis.Pass, f Finding) analysis.Diagnostic {
	message := fmt.Sprintf("%s: %s", f.Hazard, f.Message)
	if len(f.Chain) > 0 {
		var names []string
		for _, call := range f.Chain {
			names = append(names, call.Function)
		}
		message += fmt.Sprintf(" (%s, at %s)", strings.Join(names, " > "), brief(f.Chain[len(f.Chain)-1].Position))
	}
	return analysis.Diagnostic{Pos: posOf(pass, f.Position), Category: string(f.Hazard), Message: message + ". " + f.Remedy}
}

// posOf returns a position in the package, or else that of its package clause.
func posOf(pass *analysis.Pass, at Position) token.Pos {
	for _, syntax := range pass.Files {
		if file := pass.Fset.File(syntax.Package); file.Name() == at.File && at.Line <= file.LineCount() {
			return file.LineStart(at.Line) + token.Pos(max(at.Column-1, 0))
		}
	}
	return pass.Files[0].Package
}
