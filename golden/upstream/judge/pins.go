//go:build pins

package main

// Judged repositories may import k8s.io/api, so `go mod tidy` has to keep it.
import _ "k8s.io/api/core/v1"
