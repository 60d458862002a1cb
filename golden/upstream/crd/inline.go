package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os/exec"
)

// judgeInline requires that the server takes each inlined schema, and stores a value of the original unchanged.
// Every other input is a faulty CRD schema, for which there is no such value.
func judgeInline(binary string, d dice, count int) {
	failed, declined := 0, 0
	for index := range count {
		var schema, sample any
		if index%2 == 0 {
			schema, sample = d.jsonSchema()
		} else {
			schema = d.crdSchema()
		}
		input := must(json.Marshal(schema))
		command := exec.Command(binary, "inline", "-", "--cut-cycles")
		command.Stdin = bytes.NewReader(input)
		output, err := command.Output()
		if status := command.ProcessState.ExitCode(); sample == nil && (status == 1 || status == 2) {
			// A slip can leave a reference without a target, or a root that is no object.
			declined++
			continue
		}
		if err == nil {
			err = refusals(parse(string(output)), false).ToAggregate()
		}
		if err == nil && sample != nil {
			err = store(parse(string(output)), sample)
		}
		if err != nil {
			failed++
			fmt.Printf("%v\n  schema: %s\n  sample: %s\n  result: %s\n", err, input, must(json.Marshal(sample)), bytes.Join(bytes.Fields(output), nil))
		}
	}
	fmt.Printf("%d schemas: %d accepted, %d failed, %d declined by inline\n", count, count-failed-declined, failed, declined)
	if failed > 0 || declined > count/10 {
		log.Fatal("inline and the server disagree")
	}
}
