package server

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"time"

	"github.com/retick/retick/internal/socket"
)

// An identity is what the server shows over QUIC.
type identity struct {
	certificate tls.Certificate
	fingerprint string
}

func newIdentity(c Config) identity {
	certificate, err := c.Certificate, error(nil)
	if certificate == nil {
		certificate, err = selfSign(c)
	}
	var leaf *x509.Certificate
	if err == nil {
		leaf, err = x509.ParseCertificate(certificate.Certificate[0])
	}
	if err != nil {
		panic("server: the certificate or the key in Config is not usable: " + err.Error())
	}
	return identity{*certificate, socket.Fingerprint(leaf)}
}

func selfSign(c Config) (*tls.Certificate, error) {
	key := c.Key
	if key == nil {
		_, key, _ = ed25519.GenerateKey(nil) // it never fails
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "retick"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(10, 0, 0)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}, err
}
