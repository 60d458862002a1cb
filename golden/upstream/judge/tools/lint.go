package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strings"

	"goapi-names.test/judge/repo"
)

// Unformatted lists the files that `gofmt -l` would.
func Unformatted(r *repo.Repo) []string {
	names := []string{}
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		if formatted, err := format.Source([]byte(r.Files[name])); err != nil || string(formatted) != r.Files[name] {
			names = append(names, name)
		}
	}
	return names
}

// Vet returns the complaints of `go vet` about repositories that compile. Struct tags are left out, since
// the cases have odd ones on purpose.
func (g Generation) Vet(repos []*repo.Repo) (map[*repo.Repo][]string, error) {
	complaints := map[*repo.Repo][]string{}
	err := g.inWorkspaces(repos, func(batch []*repo.Repo) error {
		owners := map[string]*repo.Repo{}
		for _, r := range batch {
			for _, importPath := range r.Packages() {
				owners[importPath] = r
			}
		}
		output, err := g.run(nil, "go", append([]string{"vet", "-json", "-structtag=false"}, slices.Sorted(maps.Keys(owners))...)...)
		if err != nil {
			return err
		}
		for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
			var packages map[string]map[string][]struct{ Posn, Message string }
			if err := decoder.Decode(&packages); err != nil {
				return err
			}
			for id, analyzers := range packages {
				// A package built with its tests is "PATH [PATH.test]" or "PATH_test [PATH.test]".
				r := owners[strings.TrimSuffix(strings.Fields(id)[0], "_test")]
				for _, found := range slices.Concat(slices.Collect(maps.Values(analyzers))...) {
					complaints[r] = append(complaints[r], fmt.Sprintf("%s: %s", strings.TrimPrefix(found.Posn, g.dirOf(r)+"/"), found.Message))
				}
			}
		}
		return nil
	})
	return complaints, err
}
