//go:build !retick_offline

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/retick/retick/server"
)

// serviceTime is less than a player waits for the server's first answer.
const serviceTime = 4 * time.Second

// maxVerdict is how many bytes of its answer are read.
const maxVerdict = 64 << 10

// A verdict is what the service may say beside its status.
type verdict struct{ Name, Reason string }

// askService returns a hook that posts each visitor to a URL. Only a status of 2xx lets it in.
func askService(address string, log *slog.Logger) (func(context.Context, server.Visitor) (string, error), error) {
	if u, err := url.Parse(address); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, fmt.Errorf("--auth-url wants an http or https URL, not %q", address)
	}
	// A redirect may lead to a page for signing in, whose status would pass for a yes.
	client := &http.Client{Timeout: serviceTime, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return func(ctx context.Context, v server.Visitor) (string, error) {
		status, said, err := post(ctx, client, address, v)
		switch {
		case status/100 == 2 && err == nil:
			return said.Name, nil
		case status == http.StatusUnauthorized, status == http.StatusForbidden:
			return "", errors.New(cmp.Or(said.Reason, "the credential is not accepted"))
		}
		log.Error("the service of --auth-url has failed", "status", status, "error", err)
		return "", errors.New("the server cannot check credentials just now")
	}, nil
}

func post(ctx context.Context, client *http.Client, address string, v server.Visitor) (status int, said verdict, err error) {
	body, _ := json.Marshal(v) // it holds only text
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return 0, said, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return 0, said, err
	}
	defer response.Body.Close() //nolint:errcheck // it was only read

	// A body is optional, but a name that was lost would leave the player the one that it chose.
	body, err = io.ReadAll(io.LimitReader(response.Body, maxVerdict))
	if body = bytes.TrimLeft(body, "\ufeff \t\r\n"); err == nil && bytes.HasPrefix(body, []byte("{")) {
		if err = json.Unmarshal(body, &said); err != nil {
			err = fmt.Errorf("its answer is not JSON of up to %d bytes, with text for a name: %w", maxVerdict, err)
		}
	}
	return response.StatusCode, said, err
}
