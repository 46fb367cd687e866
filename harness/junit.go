package harness

import (
	"encoding/xml"
	"os"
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
	Failure *junitProblem `xml:"failure"` // the log was played, and diverged
	Error   *junitProblem `xml:"error"`   // the log could not be played
}

type junitProblem struct {
	Message string `xml:"message,attr"`
}

func writeJUnit(path string, report *replayReport) error {
	suite := junitSuite{Name: "replay", Tests: len(report.Results)}
	for _, result := range report.Results {
		c := junitCase{Name: result.File, Class: result.Platform}
		switch result.code {
		case exitFailed:
			c.Failure = &junitProblem{result.Error}
			suite.Failures++
		case exitUsage:
			c.Error = &junitProblem{result.Error}
			suite.Errors++
		}
		suite.Cases = append(suite.Cases, c)
	}
	data, err := xml.MarshalIndent(suite, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(xml.Header+string(data)+"\n"), 0o644)
}
