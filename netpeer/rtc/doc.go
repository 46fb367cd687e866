// Package rtc is a netpeer.Link over WebRTC data channels.
//
// Most games get their links from package lobby, which uses this one. To connect
// through a service of your own, implement [Signaller], and call [Offer] on one
// peer and [Answer] on the other.
//
// No STUN or TURN server is used unless [Config] names one.
package rtc
