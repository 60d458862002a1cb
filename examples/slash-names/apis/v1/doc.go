// +k8s:openapi-gen=true

// Package v1 is the shop's API.
package v1
