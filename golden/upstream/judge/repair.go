package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"goapi-names.test/judge/cases"
	"goapi-names.test/judge/probe"
	"goapi-names.test/judge/repo"
	"goapi-names.test/judge/tools"
)

// repair runs `goapi-names fix` on the cases, and holds what it wrote against gofmt, go vet and the generator.
// It leaves a record of the changed cases, whose replay shows that those without an error now work.
func repair(g tools.Generation, args []string) error {
	flags := flag.NewFlagSet("repair", flag.ExitOnError)
	binary := flags.String("binary", "goapi-names", "the product, by an absolute path or in PATH")
	out := flags.String("o", "", "the directory to write the repaired cases, and their record, in")
	chosen := selectionFlags(flags)
	_ = flags.Parse(args)
	if *out == "" {
		return errors.New("repair needs -o DIR")
	}
	c, err := chosen.build(g)
	if err != nil {
		return err
	}
	dir, err := filepath.Abs(filepath.Join(*out, filepath.Base(g.Dir)))
	if err != nil {
		return err
	}
	p := product{*binary, filepath.Join(dir, "modcache")}
	if err := errors.Join(os.RemoveAll(dir), c.moduleCache.Write(p.moduleCache)); err != nil {
		return err
	}

	var faults []error
	changed := &corpus{moduleCache: c.moduleCache}
	// The map of a case with a history may differ from a new one in ways that are not for `fix` to repair.
	var current []*repo.Repo
	complete := 0
	for _, one := range c.cases {
		before, err := p.check(filepath.Join(dir, "cases", one.Name), one.Files)
		if err != nil {
			return err
		}
		files, err := p.fix(filepath.Join(dir, "cases", one.Name), one.Files, before.allFixable())
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", one.Name, err))
		}
		if err != nil || maps.Equal(files, one.Files) {
			continue
		}
		if before.allFixable() {
			complete++
		}
		if c.generated[one.Repo].Failure == "" && one.Skipped == nil && (one.History == nil || before.allFixable() && !one.TypesEdited) {
			current = append(current, one.Repo)
		}
		one.Files = files
		changed.cases, changed.repos = append(changed.cases, &cases.Case{Repo: one.Repo, History: func(repo.Files) {}}), append(changed.repos, one.Repo)
	}
	log.Printf("fix changed %d of %d cases; %d had only fixable errors, and %d maps are compared with the generator's",
		len(changed.cases), len(c.cases), complete, len(current))
	if complete == 0 {
		return errors.New("fix repaired no case")
	}

	reports, err := g.Judge(changed.repos)
	if err != nil {
		return err
	}
	faults = append(faults, lintFaults(g, changed.repos, reports), regenerationFaults(g, current))
	lines, err := changed.encode(g, reports, true)
	return errors.Join(append(faults, err, store(dir+".jsonl.gz", lines))...)
}

func compiling(repos []*repo.Repo, reports map[*repo.Repo]*probe.Report) []*repo.Repo {
	return slices.DeleteFunc(slices.Clone(repos), func(r *repo.Repo) bool {
		return slices.ContainsFunc(reports[r].Faults, func(fault probe.Fault) bool { return fault.Stage == "compile" })
	})
}

func lintFaults(g tools.Generation, repos []*repo.Repo, reports map[*repo.Repo]*probe.Report) error {
	vetted, err := g.Vet(compiling(repos, reports))
	for _, r := range repos {
		if complaints := append(tools.Unformatted(r), vetted[r]...); len(complaints) > 0 {
			err = errors.Join(err, fmt.Errorf("%s: gofmt or go vet complains: %q", r.Name, complaints))
		}
	}
	return err
}

// unexportedCall does not compile. The generator writes it, and `fix` keeps the string.
var unexportedCall = regexp.MustCompile(`\.[a-z]\w*\{\}\.OpenAPIModelName`)

func regenerationFaults(g tools.Generation, repos []*repo.Repo) error {
	generated, err := g.Generate(repos)
	if err != nil {
		return err
	}
	for _, r := range repos {
		if text := generated[r].Files[r.Map]; text != r.Files[r.Map] && !unexportedCall.MatchString(text) {
			err = errors.Join(err, fmt.Errorf("%s: the generator changes the map %s", r.Name, generated[r].Failure))
		}
	}
	return err
}

type product struct{ binary, moduleCache string }

// run returns the product's output. Only a status above 1 is an error.
func (p product) run(dir string, args ...string) ([]byte, error) {
	command := exec.Command(p.binary, args...)
	command.Dir, command.Env = dir, append(os.Environ(), "GOMODCACHE="+p.moduleCache)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return output, nil
	} else if ok {
		return nil, fmt.Errorf("%s: %w: %s", args[0], err, exit.Stderr)
	}
	return output, err
}

type finding struct {
	Rule     string
	Severity string
	Fixable  bool
}

type findings []finding

func (all findings) allFixable() bool {
	return !slices.ContainsFunc(all, func(one finding) bool { return one.Severity == "error" && !one.Fixable })
}

// check writes the files to dir, as a repository of their own, and returns what is found there.
func (p product) check(dir string, files repo.Files) (findings, error) {
	if err := errors.Join(files.Write(dir), os.Mkdir(filepath.Join(dir, ".git"), 0o755)); err != nil {
		return nil, err
	}
	return p.findings(dir)
}

func (p product) findings(dir string) (findings, error) {
	var report struct{ Findings findings }
	output, err := p.run(dir, "check", "--format", "json")
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(output, &report)
	return report.Findings, err
}

// fix repairs dir, which holds files, and returns what it then holds.
func (p product) fix(dir string, files repo.Files, mustSucceed bool) (repo.Files, error) {
	patch, err := p.run(dir, "fix", "--diff")
	if err != nil {
		return nil, err
	}
	var trees [2]repo.Files
	for i := range trees {
		if _, err := p.run(dir, "fix"); err != nil {
			return nil, err
		}
		left, err := p.findings(dir)
		if err != nil {
			return nil, err
		}
		// An inherited name can stand in for a missing definition, so its repair may uncover a dangling reference.
		if mustSucceed && slices.ContainsFunc(left, func(one finding) bool { return one.Severity == "error" && one.Rule != "dangling-ref" }) {
			return nil, errors.New("every error was fixable, and one is left")
		}
		r, err := repo.Read(dir)
		if err != nil {
			return nil, err
		}
		trees[i] = r.Files
	}
	if !maps.Equal(trees[0], trees[1]) {
		return nil, errors.New("a second fix changes more")
	}
	if files, err = patched(files, patch); err == nil && !maps.Equal(files, trees[0]) {
		err = errors.New("the patch of --diff gives another tree")
	}
	return trees[0], err
}

func patched(files repo.Files, patch []byte) (repo.Files, error) {
	if len(patch) == 0 {
		return files, nil
	}
	dir, err := os.MkdirTemp("", "patched")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := files.Write(dir); err != nil {
		return nil, err
	}
	apply := exec.Command("git", "apply")
	// Below the root of some other repository, git would skip the patch in silence.
	apply.Dir, apply.Stdin, apply.Env = dir, bytes.NewReader(patch), append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	if output, err := apply.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("git apply: %w: %s", err, output)
	}
	r, err := repo.Read(dir)
	if err != nil {
		return nil, err
	}
	return r.Files, nil
}
