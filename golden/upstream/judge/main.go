// Command judge asks the real Kubernetes tools about Go repositories. Start it through ../run.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"goapi-names.test/judge/tools"
)

const usage = `usage: run GENERATION COMMAND

  record [-check] [-details] [-o DIR] [CASES]
                                            derive the recorded answers
  repair -binary FILE -o DIR [CASES]        judge what the product's fix writes
  cases -o DIR [CASES]                      write the cases as repositories, with their real maps
  generate DIR...                           write each repository's map and methods
  judge [-regenerate] [-lint] DIR...        one JSON line for each repository, as it stands
  definitions [-C DIR]... [PACKAGE...]      the published v2 and v3 definitions
  values [-C DIR]... [PACKAGE...]           JSON written by Go values of each struct type
  openapi-gen ARGUMENT...                   upstream's own command

CASES: [-seed N] [-types N] [-fixtures=false] [-only REGEXP]`

func main() {
	log.SetFlags(0)
	if err := dispatch(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func dispatch(args []string) error {
	commands := map[string]func(tools.Generation, []string) error{
		"record": record, "repair": repair, "cases": writeCases, "generate": generate, "judge": judge, "definitions": definitions, "values": values,
	}
	dir := os.Getenv("JUDGE_GENERATION")
	switch {
	case len(args) == 1 && args[0] == tools.GeneratorCommand:
		return tools.RunGenerator(os.Stdin, os.Stdout)
	case len(args) == 0 || commands[args[0]] == nil || dir == "":
		return errors.New(usage)
	}
	scratch, release, err := claimScratch(filepath.Base(dir))
	if err != nil {
		return fmt.Errorf("scratch directory: %w", err)
	}
	defer release()
	return commands[args[0]](tools.Generation{Dir: dir, Scratch: scratch}, args[1:])
}
