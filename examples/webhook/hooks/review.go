// Package hooks holds what the shop sends to its webhooks.
package hooks

import "encoding/json"

// Review asks a webhook whether an order may go ahead.
type Review struct {
	// Order is the order, as the customer sent it.
	Order json.RawMessage `json:"order"`
	// Verdict is set in the answer.
	Verdict *Verdict `json:"verdict,omitempty"`
}

// Verdict is a webhook's answer.
type Verdict struct {
	Allowed bool     `json:"allowed"`
	Reasons []string `json:"reasons"`
}
