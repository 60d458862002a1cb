package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"goapi-names.test/judge/probe"
	"goapi-names.test/judge/repo"
	"goapi-names.test/judge/tools"
)

func readAll(dirs []string) ([]*repo.Repo, error) {
	var repos []*repo.Repo
	for _, dir := range dirs {
		r, err := repo.Read(dir)
		if err != nil {
			return nil, err
		}
		repos = append(repos, r)
	}
	return repos, nil
}

func generate(g tools.Generation, dirs []string) error {
	repos, err := readAll(dirs)
	if err != nil {
		return err
	}
	generated, err := g.Generate(repos)
	if err != nil {
		return err
	}
	for _, r := range repos {
		if failure := generated[r].Failure; failure != "" {
			err = errors.Join(err, fmt.Errorf("%s: %s", r.Name, failure))
		}
		err = errors.Join(err, generated[r].Files.Write(r.Name))
	}
	return err
}

// verdict is one line of the judge command's output. Lists that were not asked for are null.
type verdict struct {
	Dir string `json:"dir"`
	*probe.Report
	// Regenerated holds each generated file that would now be written differently, apart from its header.
	Regenerated repo.Files `json:"regenerated"`
	Gofmt       []string   `json:"gofmt"`
	Vet         []string   `json:"vet"`
}

func judge(g tools.Generation, args []string) error {
	flags := flag.NewFlagSet("judge", flag.ExitOnError)
	regenerate := flags.Bool("regenerate", false, "also run the generator, and show the files that it would change")
	lint := flags.Bool("lint", false, "also run gofmt and go vet")
	_ = flags.Parse(args)
	repos, err := readAll(flags.Args())
	if err != nil {
		return err
	}
	reports, err := g.Judge(repos)
	if err != nil {
		return err
	}
	var vetted map[*repo.Repo][]string
	if *lint {
		if vetted, err = g.Vet(compiling(repos, reports)); err != nil {
			return err
		}
	}
	var generated map[*repo.Repo]tools.Generated
	if *regenerate {
		if generated, err = g.Generate(repos); err != nil {
			return err
		}
	}
	for _, r := range repos {
		line := verdict{Dir: r.Name, Report: reports[r]}
		if *lint {
			line.Gofmt, line.Vet = tools.Unformatted(r), append([]string{}, vetted[r]...)
		}
		if *regenerate {
			line.Regenerated = repo.Files{}
			maps.Copy(line.Regenerated, generated[r].Files)
			maps.DeleteFunc(line.Regenerated, func(name, text string) bool { return withoutHeader(text) == withoutHeader(r.Files[name]) })
			line.Faults = append(generatorFaults(generated[r]), line.Faults...)
		}
		if err := json.NewEncoder(os.Stdout).Encode(line); err != nil {
			return err
		}
	}
	return nil
}

func withoutHeader(text string) string {
	_, body, _ := strings.Cut("\n"+text, "\npackage ")
	return body
}

func generatorFaults(generated tools.Generated) []probe.Fault {
	if generated.Failure == "" {
		return nil
	}
	return []probe.Fault{{Stage: "generate", Detail: generated.Failure}}
}

func definitions(g tools.Generation, args []string) error {
	return describe(g, probe.Definitions, args)
}

func values(g tools.Generation, args []string) error {
	return describe(g, probe.Values, args)
}

// describe prints a report for each -C directory, or one for the named packages alone.
func describe(g tools.Generation, mode probe.Mode, args []string) error {
	var dirs []string
	flags := flag.NewFlagSet(string(mode), flag.ExitOnError)
	flags.Func("C", "a repository; may be repeated", func(dir string) error { dirs = append(dirs, dir); return nil })
	_ = flags.Parse(args)
	repos, err := readAll(dirs)
	if err != nil {
		return err
	}
	if len(repos) == 0 {
		repos = append(repos, repo.New("", "example.com/packages"))
	}
	generated := map[*repo.Repo]tools.Generated{}
	if mode == probe.Definitions {
		for _, r := range repos {
			r.Brief = false
			r.Imported = slices.Concat(repo.New("", "").Imported, []string{"k8s.io/apimachinery/pkg/util/intstr"}, r.Imported, flags.Args())
		}
		if generated, err = g.Generate(repos); err != nil {
			return err
		}
	}
	for _, r := range repos {
		delete(r.Files, r.Map)
		maps.Copy(r.Files, generated[r].Files)
	}
	reports, err := g.Probe(mode, repos, flags.Args())
	if err != nil {
		return err
	}
	for _, r := range repos {
		reports[r].Faults = append(generatorFaults(generated[r]), reports[r].Faults...)
		line := struct {
			Dir string `json:"dir"`
			*probe.Report
		}{r.Name, reports[r]}
		if err := json.NewEncoder(os.Stdout).Encode(line); err != nil {
			return err
		}
	}
	return nil
}
