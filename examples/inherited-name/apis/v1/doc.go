// +k8s:openapi-gen=true
// +k8s:openapi-model-package=com.example.shop.v1

// Package v1 is the shop's API.
package v1
