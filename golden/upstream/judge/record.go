package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"goapi-names.test/judge/cases"
	"goapi-names.test/judge/probe"
	"goapi-names.test/judge/repo"
	"goapi-names.test/judge/tools"
)

// selection chooses cases. Its defaults are those of the committed record.
type selection struct {
	seed     *uint64
	types    *int
	fixtures *bool
	only     *string
}

func selectionFlags(flags *flag.FlagSet) selection {
	return selection{
		seed:     flags.Uint64("seed", 1, "the seed of the random cases"),
		types:    flags.Int("types", 400, "the least number of random struct types"),
		fixtures: flags.Bool("fixtures", true, "include the fixed cases"),
		only:     flags.String("only", "", "keep the cases whose name matches this regular expression"),
	}
}

// corpus is the chosen cases, each after its generator ran and its history passed.
type corpus struct {
	cases       []*cases.Case
	repos       []*repo.Repo
	generated   map[*repo.Repo]tools.Generated
	moduleCache repo.Files
}

func (s selection) build(g tools.Generation) (*corpus, error) {
	versions, err := g.Versions()
	if err != nil {
		return nil, err
	}
	only, err := regexp.Compile(*s.only)
	if err != nil {
		return nil, err
	}
	c := &corpus{moduleCache: tools.ModuleCache(versions["k8s.io/apimachinery"])}
	if *s.fixtures {
		c.cases = cases.Fixtures(versions)
	}
	c.cases = append(c.cases, cases.Random(versions, *s.seed, *s.types)...)
	c.cases = slices.DeleteFunc(c.cases, func(one *cases.Case) bool { return !only.MatchString(one.Name) })
	for _, one := range c.cases {
		c.repos = append(c.repos, one.Repo)
	}
	if c.generated, err = g.Generate(c.repos); err != nil {
		return nil, err
	}
	for _, one := range c.cases {
		maps.Copy(one.Files, c.generated[one.Repo].Files)
		if c.generated[one.Repo].Failure != "" {
			one.History = nil
		}
		if one.History != nil {
			one.History(one.Files)
		}
		settings, err := json.Marshal(one.Settings)
		if err != nil {
			return nil, err
		}
		one.Files[repo.SettingsFile] = string(settings) + "\n"
	}
	return c, nil
}

func writeCases(g tools.Generation, args []string) error {
	flags := flag.NewFlagSet("cases", flag.ExitOnError)
	out := flags.String("o", "", "the directory to write `DIR`/cases/NAME and DIR/modcache in")
	chosen := selectionFlags(flags)
	_ = flags.Parse(args)
	if *out == "" {
		return errors.New("cases needs -o DIR")
	}
	c, err := chosen.build(g)
	if err != nil {
		return err
	}
	for _, r := range c.repos {
		err = errors.Join(err, r.Files.Write(filepath.Join(*out, "cases", r.Name)))
	}
	return errors.Join(err, c.moduleCache.Write(filepath.Join(*out, "modcache")))
}

// answer is one line of a record.
type answer struct {
	Name string `json:"name"`
	repo.Settings
	// Fresh is set when nothing changed since the generator ran.
	Fresh bool `json:"fresh"`
	*probe.Report
	Files repo.Files `json:"files"`
}

func record(g tools.Generation, args []string) error {
	flags := flag.NewFlagSet("record", flag.ExitOnError)
	out := flags.String("o", filepath.Join(g.Dir, "../recorded"), "the directory of the record")
	check := flags.Bool("check", false, "write nothing, and fail if the record differs")
	details := flags.Bool("details", false, "keep upstream's wording, which depends on paths and on the order of Go maps")
	chosen := selectionFlags(flags)
	_ = flags.Parse(args)
	c, err := chosen.build(g)
	if err != nil {
		return err
	}
	reports, err := g.Judge(c.repos)
	if err != nil {
		return err
	}
	lines, err := c.encode(g, reports, *details)
	if err != nil {
		return err
	}
	name := filepath.Join(*out, filepath.Base(g.Dir)+".jsonl.gz")
	if *check {
		versions, err := g.Versions()
		return errors.Join(err, compare(name, lines), g.CompareWithBinary(cases.Standalone(versions)))
	}
	return errors.Join(os.MkdirAll(*out, 0o755), store(name, lines))
}

// encode returns a line with the files of the module cache, then a line for each case.
func (c *corpus) encode(g tools.Generation, reports map[*repo.Repo]*probe.Report, details bool) ([]byte, error) {
	var aged []*repo.Repo
	for _, one := range c.cases {
		if one.History != nil {
			aged = append(aged, one.Repo)
		}
	}
	regenerated, err := g.Generate(aged)
	if err != nil {
		return nil, err
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	err = encoder.Encode(c.moduleCache)
	for _, one := range c.cases {
		report := reports[one.Repo]
		report.Faults = append(generatorFaults(c.generated[one.Repo]), report.Faults...)
		tools.NoteChosen(one.Repo, cmp.Or(regenerated[one.Repo].Files[one.Map], one.Files[one.Map]), report)
		if !details {
			for i := range report.Faults {
				report.Faults[i].Detail = ""
			}
			report.Faults = slices.Compact(report.Faults)
		}
		err = errors.Join(err, encoder.Encode(answer{one.Name, one.Settings, one.History == nil, report, one.Files}))
	}
	return lines.Bytes(), err
}

func store(name string, data []byte) error {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write(data); errors.Join(err, writer.Close()) != nil {
		return fmt.Errorf("cannot compress %s", name)
	}
	return os.WriteFile(name, packed.Bytes(), 0o644)
}

func compare(name string, derived []byte) error {
	packed, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	stored, err := io.ReadAll(reader)
	if err != nil {
		return err
	}
	have, want := strings.Split(string(stored), "\n"), strings.Split(string(derived), "\n")
	for i := range max(len(have), len(want)) {
		if i >= min(len(have), len(want)) || have[i] != want[i] {
			return fmt.Errorf("%s:%d: the real tools now answer otherwise; derive it again with `record`", name, i+1)
		}
	}
	return nil
}
