package harness

import (
	"encoding/xml"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/cli"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"` // the log was played, and diverged
	Error   *junitProblem `xml:"error"`   // the log could not be played
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// A junitFile is the file that --junit names, if it does.
type junitFile struct{ path, suite string }

func addJUnitFlag(cmd *cobra.Command) *junitFile {
	j := &junitFile{suite: cmd.Name()}
	cmd.Flags().StringVar(&j.path, "junit", "", "also write the results as JUnit XML to `FILE`")
	cli.Complete(cmd, "junit", cli.Files(".xml"))
	return j
}

// findLogs returns the logs at some paths, none of which the file may be.
func (j *junitFile) findLogs(paths []string) ([]string, error) {
	files, err := findLogs(paths)
	overwrites := j.path != "" && isLog(j.path)
	for _, file := range files {
		overwrites = overwrites || sameFile(file, j.path)
	}
	if overwrites {
		return nil, fmt.Errorf("--junit would overwrite the log %s: give it a file name of its own", j.path)
	}
	return files, err
}

// after writes the file, and returns the command's verdict unless that fails.
func (j *junitFile) after(verdict error, report *replayReport) error {
	if j.path == "" {
		return verdict
	}
	suite := junitSuite{Name: j.suite, Tests: len(report.Results)}
	for _, result := range report.Results {
		c := junitCase{Name: result.File, Class: result.Platform, Seconds: fmt.Sprintf("%.3f", result.seconds)}
		message, _, _ := strings.Cut(result.Error, "\n")
		switch problem := (&junitProblem{message, result.Error + "\n" + result.details()}); result.code {
		case exitFailed:
			c.Failure = problem
			suite.Failures++
		case exitUsage:
			c.Error = problem
			suite.Errors++
		}
		suite.Cases = append(suite.Cases, c)
	}
	data, err := xml.MarshalIndent(suite, "", "  ")
	if err == nil {
		err = os.WriteFile(j.path, []byte(xml.Header+string(data)+"\n"), 0o644)
	}
	if err != nil {
		return fmt.Errorf("--junit: %w", err)
	}
	return verdict
}
