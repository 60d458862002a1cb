package tools

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"k8s.io/gengo/v2"
	"k8s.io/gengo/v2/generator"
	"k8s.io/gengo/v2/parser"
	"k8s.io/gengo/v2/types"
	"k8s.io/klog/v2"
	"k8s.io/kube-openapi/cmd/openapi-gen/args"
	"k8s.io/kube-openapi/pkg/generators"

	"goapi-names.test/judge/repo"
)

// GeneratorCommand is the judge's own command for RunGenerator, which needs a process that may die.
const GeneratorCommand = "generator"

// Request is the input of RunGenerator.
type Request struct {
	Imported []string
	Brief    bool
	Jobs     []Job
}

// Job stands for one command line of openapi-gen.
type Job struct {
	Module        string
	Inputs        []string
	Output        string
	OutputPackage string
	Methods       bool
}

// RunGenerator does what openapi-gen's main does for each job, but loads the packages, which takes seconds,
// once for all. It writes one JSON string for each job: its failure, or "".
func RunGenerator(in io.Reader, out io.Writer) error {
	var request Request
	if err := json.NewDecoder(in).Decode(&request); err != nil {
		return err
	}
	// gengo names the command in each file's header.
	os.Args[0] = "openapi-gen"
	klog.OsExit = func(int) { panic("the generator aborted") }
	// An inlined cycle recurses without end; there is no need to wait for a gigabyte of it.
	debug.SetMaxStack(4 << 20)

	inputs := slices.Clone(request.Imported)
	for _, job := range request.Jobs {
		inputs = append(inputs, job.Inputs...)
	}
	loader := parser.NewWithOptions(parser.Options{BuildTags: []string{gengo.StdBuildTag}})
	if err := loader.LoadPackages(inputs...); err != nil {
		return err
	}
	all, err := generator.NewContext(loader, generators.NameSystems(), generators.DefaultNameSystem())
	if err != nil {
		return err
	}
	imported := maps.Clone(all.Universe)
	maps.DeleteFunc(imported, func(importPath string, _ *types.Package) bool {
		return slices.ContainsFunc(request.Jobs, func(job Job) bool { return repo.Within(job.Module, importPath) })
	})
	var metadata map[*types.Type]bool
	if request.Brief {
		metadata = briefMetadata(imported)
	}
	for _, job := range request.Jobs {
		if err := json.NewEncoder(out).Encode(job.run(job.view(all, imported, metadata))); err != nil {
			return err
		}
	}
	return nil
}

// view hides the other jobs' packages and, given metadata, all other imported types.
func (job Job) view(all *generator.Context, imported types.Universe, metadata map[*types.Type]bool) *generator.Context {
	context := *all
	context.Inputs = job.Inputs
	context.Universe = maps.Clone(imported)
	usesMetadata := false
	for importPath, pkg := range all.Universe {
		if repo.Within(job.Module, importPath) {
			context.Universe[importPath] = pkg
			usesMetadata = usesMetadata || pkg.HasImport(repo.Meta)
		}
	}
	context.Order = slices.DeleteFunc(slices.Clone(all.Order), func(t *types.Type) bool {
		if imported[t.Name.Package] == nil {
			return !repo.Within(job.Module, t.Name.Package)
		}
		return metadata != nil && !(usesMetadata && metadata[t])
	})
	return &context
}

func (job Job) run(context *generator.Context) (failure string) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = fmt.Sprint(cause)
		}
	}()
	options := args.New()
	options.OutputDir, options.OutputFile = filepath.Split(job.Output)
	options.OutputPkg = job.OutputPackage
	options.ReportFilename = os.DevNull
	if err := execute(context, options, job.Methods); err != nil {
		return err.Error()
	}
	return ""
}

// briefMetadata returns the types of object metadata, and takes upstream's prose off them.
func briefMetadata(universe types.Universe) map[*types.Type]bool {
	markers := func(lines []string) []string {
		return slices.DeleteFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "+") })
	}
	found := map[*types.Type]bool{}
	var visit func(*types.Type)
	visit = func(t *types.Type) {
		if t == nil || found[t] {
			return
		}
		found[t] = true
		t.CommentLines = markers(t.CommentLines)
		visit(t.Elem)
		for i := range t.Members {
			t.Members[i].CommentLines = markers(t.Members[i].CommentLines)
			visit(t.Members[i].Type)
		}
	}
	for _, root := range metadataRoots {
		visit(universe.Type(types.Name{Package: repo.Meta, Name: root.Name()}))
	}
	return found
}
