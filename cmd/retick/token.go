//go:build !retick_offline

package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// minToken keeps a token from being guessed.
const minToken = 16

// operatorToken reads a file, or without one the environment. It is empty if that has none.
func operatorToken(path string) (string, error) {
	token, where := os.Getenv("RETICK_OPERATOR_TOKEN"), "$RETICK_OPERATOR_TOKEN"
	if path != "" {
		data, err := os.ReadFile(path)
		if err != nil {
			return "", fmt.Errorf("the operator token: %w", err)
		}
		token, where = string(data), path
	}
	if token = strings.TrimSpace(token); (token != "" || path != "") && (len(token) < minToken || len(token) > 256) {
		return "", fmt.Errorf("the operator token in %s has %d bytes, and must have %d to 256", where, len(token), minToken)
	}
	return token, nil
}

// keepToken prefers the environment's, and else reads a file, which it makes first if there is none.
func keepToken(path string) (string, error) {
	if token, err := operatorToken(""); token != "" || err != nil || path == "" {
		return token, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := writeSecret(path, []byte(rand.Text()+"\n")); err != nil {
			return "", fmt.Errorf("--data: %w", err)
		}
	}
	return operatorToken(path)
}
