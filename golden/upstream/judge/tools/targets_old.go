//go:build v0.34

package tools

import (
	"k8s.io/gengo/v2/generator"
	"k8s.io/kube-openapi/cmd/openapi-gen/args"
	"k8s.io/kube-openapi/pkg/generators"
)

// This generator cannot write methods.
var methodFlags []string

func execute(context *generator.Context, options *args.Args, _ bool) error {
	return context.ExecuteTargets(generators.GetTargets(context, options))
}
