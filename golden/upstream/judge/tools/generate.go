package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goapi-names.test/judge/repo"
)

// Generated is the outcome of one run of openapi-gen: its files, or why it failed.
type Generated struct {
	Files   repo.Files
	Failure string
}

// Generate runs openapi-gen on each repository, and leaves the repositories as they are.
func (g Generation) Generate(repos []*repo.Repo) (map[*repo.Repo]Generated, error) {
	results := map[*repo.Repo]Generated{}
	err := g.inWorkspaces(repos, func(batch []*repo.Repo) error {
		for _, r := range batch {
			if err := g.removeGenerated(r); err != nil {
				return err
			}
		}
		for len(batch) > 0 {
			failures, err := g.runJobs(batch)
			if err != nil {
				return err
			}
			for i, failure := range failures {
				if results[batch[i]], err = g.collect(batch[i], failure); err != nil {
					return err
				}
			}
			batch = batch[len(failures):]
		}
		return nil
	})
	return results, err
}

// runJobs returns a failure, or "", for each repository up to the first that kills the generator's process.
func (g Generation) runJobs(batch []*repo.Repo) ([]string, error) {
	request := Request{Imported: batch[0].Imported, Brief: batch[0].Brief}
	for _, r := range batch {
		request.Jobs = append(request.Jobs, Job{
			Module: r.Module, Inputs: r.Inputs(), Methods: !r.NoMethods,
			Output: filepath.Join(g.dirOf(r), r.Map), OutputPackage: r.MapPackage(),
		})
	}
	input, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	output, crash := g.run(input, self, GeneratorCommand)
	var failures []string
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var failure string
		if err := decoder.Decode(&failure); err != nil {
			return nil, err
		}
		failures = append(failures, failure)
	}
	if crash != nil && strings.Contains(crash.Error(), "fatal error: stack overflow") {
		return append(failures, "stack overflow"), nil
	}
	return failures, crash
}

// outputs lists the files that the generator may write.
func outputs(r *repo.Repo) []string {
	names := []string{r.Map}
	for _, input := range r.Inputs() {
		names = append(names, path.Join(".", strings.TrimPrefix(input, r.Module), repo.MethodFile))
	}
	return names
}

func (g Generation) removeGenerated(r *repo.Repo) error {
	for _, name := range outputs(r) {
		if err := os.RemoveAll(filepath.Join(g.dirOf(r), name)); err != nil {
			return err
		}
	}
	return nil
}

func (g Generation) collect(r *repo.Repo, failure string) (Generated, error) {
	if failure != "" {
		return Generated{Failure: failure}, nil
	}
	files := repo.Files{}
	for _, name := range outputs(r) {
		data, err := os.ReadFile(filepath.Join(g.dirOf(r), name))
		if err == nil {
			files[name] = string(data)
		} else if !errors.Is(err, os.ErrNotExist) {
			return Generated{}, err
		}
	}
	return Generated{Files: files}, nil
}

// CompareWithBinary fails unless upstream's own command writes for r what Generate does.
func (g Generation) CompareWithBinary(r *repo.Repo) error {
	shared, err := g.Generate([]*repo.Repo{r})
	if err != nil {
		return err
	}
	if err := g.removeGenerated(r); err != nil {
		return err
	}
	args := []string{"tool", "openapi-gen", "--output-dir", filepath.Join(g.dirOf(r), path.Dir(r.Map)), "--output-pkg", r.MapPackage(),
		"--output-file", path.Base(r.Map), "--report-filename", os.DevNull}
	if _, err := g.run(nil, "go", slices.Concat(args, methodFlags, r.Inputs(), r.Imported)...); err != nil {
		return err
	}
	alone, err := g.collect(r, "")
	if err == nil && !maps.Equal(alone.Files, shared[r].Files) {
		err = fmt.Errorf("%s: the openapi-gen command and the judge write different files", r.Name)
	}
	return err
}
