//go:build !v0.34

package tools

import (
	"k8s.io/gengo/v2"
	"k8s.io/gengo/v2/generator"
	"k8s.io/kube-openapi/cmd/openapi-gen/args"
	"k8s.io/kube-openapi/pkg/generators"

	"goapi-names.test/judge/repo"
)

var methodFlags = []string{"--output-model-name-file", repo.MethodFile}

func execute(context *generator.Context, options *args.Args, methods bool) error {
	header, err := gengo.GoBoilerplate("", gengo.StdBuildTag, gengo.StdGeneratedBy)
	if err != nil {
		return err
	}
	if methods {
		options.OutputModelNameFile = repo.MethodFile
		if err := context.ExecuteTargets(generators.GetModelNameTargets(context, options, header)); err != nil {
			return err
		}
	}
	return context.ExecuteTargets(generators.GetOpenAPITargets(context, options, header))
}
