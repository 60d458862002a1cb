// Command crd asks the API server's own validator about CRD schemas.
//
//	crd record FIXTURES SEED COUNT   prints a verdict on each fixture, and on COUNT random schemas and patterns
//	crd inline BINARY SEED COUNT     has the server judge what BINARY makes of COUNT random JSON Schemas
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
)

type object = map[string]any

func main() {
	log.SetFlags(0)
	if len(os.Args) != 5 {
		log.Fatal("usage: crd record FIXTURES SEED COUNT | crd inline BINARY SEED COUNT")
	}
	seed, count := must(strconv.ParseUint(os.Args[3], 10, 64)), must(strconv.Atoi(os.Args[4]))
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	switch os.Args[1] {
	case "record":
		record(os.Args[2], d, count)
	case "inline":
		judgeInline(os.Args[2], d, count)
	default:
		log.Fatalf("unknown command %q", os.Args[1])
	}
}

func record(fixtures string, d dice, count int) {
	emit := func(group string, schema any, status bool) {
		fields := []string{}
		for _, refusal := range refusals(schema, status) {
			fields = append(fields, refusal.Field)
		}
		fmt.Printf("%s\n", must(json.Marshal(object{"group": group, "schema": schema, "status": status, "refused": fields})))
	}
	for line := range strings.Lines(string(must(os.ReadFile(fixtures)))) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			emit("fixture", within(parse(line)), false)
		}
	}
	for range count {
		emit("schema", d.crdSchema(), d.oneIn(4))
	}
	for range count {
		emit("pattern", within(d.patterned()), false)
	}
}

// within makes schema the one property of a resource.
func within(schema any) object {
	return object{"type": "object", "properties": object{"spec": schema}}
}

// parse keeps numbers as they are written.
func parse(text string) (value any) {
	decoder := json.NewDecoder(bytes.NewBufferString(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		log.Fatalf("%s: %v", text, err)
	}
	return value
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// from picks one item of a JSON list.
func (d dice) from(list string) any { return pick(d, parse(list).([]any)...) }
