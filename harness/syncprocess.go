package harness

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/retick/retick/session/desync"
)

const checkedTag = "retick_checked"

func (r *SyncReport) skip(what string, why error) {
	if errors.Is(why, errInterrupted) {
		r.conclude(why)
	} else {
		r.Skipped = append(r.Skipped, fmt.Sprintf("%s, since %v", what, why))
	}
}

// runElsewhere has fresh processes replay a run that has passed here: one all of it, and
// one each stretch, with nothing but its first state to go on.
func (t *syncRun) runElsewhere(ctx context.Context, self program) {
	if !t.report.OK {
		return
	}
	if self.command == nil {
		t.report.skip("fresh processes", errors.New("a test must use package gametest for those"))
		return
	}
	n := 1 + len(t.tape.starts)
	logs, answers, failures := make([]logSource, n), make([]answer, n), make([]error, n)
	inParallel(ctx, 0, n, func(i int) {
		if logs[i].Data, failures[i] = t.tape.stretch(ctx, t, i); failures[i] == nil {
			answers[i], failures[i] = self.do(ctx, nil, job{Game: t.game.Name(), Logs: logs[i : i+1], Look: look{Budget: t.Budget}})
		}
	})
	if ctx.Err() != nil {
		t.report.conclude(errInterrupted)
		return
	}

	var earliest *verdict
	var source logSource
	for i, a := range answers {
		if failures[i] != nil {
			t.report.conclude(fmt.Errorf("a fresh process failed: %w", failures[i]))
			return
		}
		if v := &a.Verdicts[0]; !v.OK && (earliest == nil || v.failedAt() < earliest.failedAt()) {
			earliest, source = v, logs[i]
		}
	}
	if earliest != nil {
		t.diagnoseProcess(ctx, earliest, source)
	}
}

func (v *verdict) failedAt() int {
	switch {
	case v.Desync != nil:
		return v.Desync.Frame
	case v.Panic != nil:
		return v.Panic.Frame + 1
	}
	return 0
}

func (t *syncRun) diagnoseProcess(ctx context.Context, v *verdict, source logSource) {
	theirs, err := desync.Parse(v.Evidence)
	if err != nil {
		t.report.conclude(finding{KindProcess, fmt.Errorf("a fresh process fails: %s", v.Error)})
		t.report.Panic = v.Panic
		return
	}
	frame := theirs.Accounts[0].Frame
	ours := replayer{games: catalogue{t.game}, look: look{Budget: t.Budget, Stop: true, At: frame}}.replay(ctx, source)
	confront(theirs, ours.evidence, [2]string{"straight run", KindProcess.side()}, t.game)
	theirs.Log = t.report.Log
	t.report.Evidence, t.report.Desync, t.report.Frames = theirs, theirs.Place, max(frame-t.first.frame-1, 0)
	t.report.conclude(finding{KindProcess, fmt.Errorf("%s at %v", KindProcess.symptom(), theirs.Place)})
}

// runChecked has a build in which overflow panics replay a run that has passed. It
// returns that program, which it makes in a folder.
func (t *syncRun) runChecked(ctx context.Context, self program, folder string) program {
	const what = "overflow"
	if !t.report.OK || strings.Contains(desync.ThisBuild().Tags, checkedTag) {
		return self
	}
	checked, err := self, self.canBuild(ctx)
	if err == nil {
		checked, err = self.build(ctx, filepath.Join(folder, "checked"+executableSuffix()), nil, nil, checkedTag)
	}
	var a answer
	if err == nil {
		a, err = checked.do(ctx, nil, job{Game: t.game.Name(), Logs: []logSource{{Data: t.report.Log}}})
	}
	switch {
	case ctx.Err() != nil:
		t.report.conclude(errInterrupted)
	case err != nil && strings.Contains(err.Error(), "panic: fixed: "): // as a package's variables were made
		t.report.conclude(finding{KindOverflow, fmt.Errorf("in a checked build: %w", err)})
	case err != nil:
		t.report.skip(what, err)
	case strings.HasPrefix(a.Verdicts[0].Error, errPanic.Error()):
		t.report.conclude(finding{KindOverflow, fmt.Errorf("in a checked build: %s", a.Verdicts[0].Error)})
		t.report.Panic, t.report.Frames = a.Verdicts[0].Panic, a.Verdicts[0].Frames
	case !a.Verdicts[0].OK:
		t.report.skip(what, fmt.Errorf("the source here does not play as this program does (%s)", a.Verdicts[0].Error))
	}
	return checked
}

func executableSuffix() string {
	if runtime.GOOS == "windows" {
		return ".exe"
	}
	return ""
}
