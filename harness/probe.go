package harness

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
)

// A program asks another process of itself for a job through two files of one folder. A
// test is told the folder in a variable, which package gametest knows too.
const (
	jobFile, answerFile = "job.json", "answer.json"
	probeVariable       = "RETICK_PROBE"
)

// A job is logs to verify, or one whose inputs are for a sync test.
type job struct {
	Game string // that the process must have, unless empty
	Logs []logSource
	Look look

	Sync *syncOptions
}

// A logSource is a log in memory, or else in a file.
type logSource struct {
	Path string
	Data []byte
}

type answer struct {
	Verdicts []verdict // one for each log
	Sync     *SyncReport
	Error    string // why there is no Sync
}

// A verdict is a replay's result, with what its JSON leaves out.
type verdict struct {
	replayResult
	Code     int
	Evidence []byte // a desync report
}

// exitElsewhere says that a probe is for another game, which a later line of its test has.
const exitElsewhere = 3

func probeCommand(games catalogue) *cobra.Command {
	return &cobra.Command{
		Use: "probe DIR", Short: "Do a job for another process of this program", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var j job
			data, err := os.ReadFile(filepath.Join(args[0], jobFile))
			if err == nil {
				err = json.Unmarshal(data, &j)
			}
			if err != nil {
				return err
			}
			if _, err := games.find(j.Game); err != nil {
				return exitStatus(exitElsewhere)
			}
			if data, err = json.Marshal(j.do(cmd.Context(), games, thisProgram(cmd))); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(args[0], answerFile), data, 0o600)
		},
	}
}

func (j job) do(ctx context.Context, games catalogue, self program) (a answer) {
	if j.Sync != nil {
		t, err := syncTestOfLog(ctx, games, j.Logs[0], *j.Sync)
		if err != nil {
			return answer{Error: err.Error()}
		}
		if t.run(ctx); j.Sync.Processes {
			t.runElsewhere(ctx, self)
		}
		return answer{Sync: t.report}
	}
	for _, source := range j.Logs {
		result := replayer{games: games, look: j.Look}.replay(ctx, source)
		v := verdict{replayResult: result, Code: result.code}
		if result.evidence != nil {
			v.Evidence, _ = result.evidence.Encode() // without it, the result still says what it can
		}
		a.Verdicts = append(a.Verdicts, v)
	}
	return a
}
