// Package tools runs upstream's generator, the Go toolchain and the probe on many repositories at once.
package tools

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"goapi-names.test/judge/repo"
)

// Generation is one release of Kubernetes, with the directory of the Go module that pins it.
type Generation struct {
	Dir string
	// Scratch is emptied for each step. Go's build cache only helps if it is the same on every run.
	Scratch string
}

func (g Generation) goMod() (*modfile.File, error) {
	name := filepath.Join(g.Dir, "go.mod")
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(name, data, nil)
}

// Versions returns the pinned version of each module.
func (g Generation) Versions() (map[string]string, error) {
	file, err := g.goMod()
	if err != nil {
		return nil, err
	}
	versions := map[string]string{}
	for _, required := range file.Require {
		versions[required.Mod.Path] = required.Mod.Version
	}
	return versions, nil
}

// batches groups repositories that can share one build and one load by the generator.
func batches(repos []*repo.Repo) [][]*repo.Repo {
	var all [][]*repo.Repo
	for _, r := range repos {
		clashes := func(other *repo.Repo) bool {
			return repo.Within(r.Module, other.Module) || repo.Within(other.Module, r.Module) ||
				r.Brief != other.Brief || !slices.Equal(r.Imported, other.Imported)
		}
		if i := slices.IndexFunc(all, func(batch []*repo.Repo) bool { return !slices.ContainsFunc(batch, clashes) }); i >= 0 {
			all[i] = append(all[i], r)
		} else {
			all = append(all, []*repo.Repo{r})
		}
	}
	return all
}

// inWorkspaces lays out each batch as modules that one main module requires, and runs step there.
func (g Generation) inWorkspaces(repos []*repo.Repo, step func([]*repo.Repo) error) error {
	for _, batch := range batches(repos) {
		if err := g.layOut(batch); err != nil {
			return err
		}
		if err := step(batch); err != nil {
			return err
		}
	}
	return nil
}

func (g Generation) dirOf(r *repo.Repo) string {
	return filepath.Join(g.Scratch, "modules", r.Module)
}

func (g Generation) layOut(batch []*repo.Repo) error {
	main, err := g.goMod()
	if err != nil {
		return err
	}
	sums, err := os.ReadFile(filepath.Join(g.Dir, "go.sum"))
	if err != nil {
		return err
	}
	err = errors.Join(os.RemoveAll(g.Scratch), main.AddReplace("goapi-names.test/judge", "", filepath.Join(g.Dir, "../judge"), ""))
	if err != nil {
		return err
	}
	for _, r := range batch {
		version := "v0.0.0"
		if _, major, _ := module.SplitPathVersion(r.Module); major != "" {
			version = module.PathMajorPrefix(major) + ".0.0"
		}
		files := r.Buildable()
		files["go.mod"] = fmt.Sprintf("module %s\n\ngo %s\n", r.Module, main.Go.Version)
		if err := errors.Join(main.AddRequire(r.Module, version), main.AddReplace(r.Module, "", g.dirOf(r), ""), files.Write(g.dirOf(r))); err != nil {
			return err
		}
	}
	main.Cleanup()
	return repo.Files{"go.mod": string(modfile.Format(main.Syntax)), "go.sum": string(sums)}.Write(g.Scratch)
}

// run returns a command's output. Its error holds what the command complained of.
func (g Generation) run(input []byte, name string, args ...string) ([]byte, error) {
	command := exec.Command(name, args...)
	command.Dir = g.Scratch
	command.Stdin = bytes.NewReader(input)
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", filepath.Base(name), err, complaints.String())
	}
	return output, err
}
