"""Seeded random Go packages, with every kind of type and tag that encoding/json can write."""

import random

PRELUDE = """// +k8s:openapi-gen=true

package api

import (
	"encoding/json"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

type (
	Word   string
	Octet  uint8
	Blob   []byte
	Words  []Word
	Table  map[Word]*int32
	Tree   map[string]Tree
	Same   = Words
	Token  int
	Raw    = json.RawMessage
	Moment = time.Time
	Stamp  struct{ metav1.Time }
	hidden struct{ Inner *string }

	Box[T any] struct {
		Value T       `json:"value"`
		Next  *Box[T] `json:"next,omitempty"`
	}
)

func (Token) MarshalText() ([]byte, error) { return []byte("token"), nil }

type Others struct {
	A resource.Quantity
	B runtime.RawExtension
	C intstr.IntOrString
}
"""
SCALARS = ["string", "bool", "int", "int8", "uint16", "int32", "uint64", "float32", "float64", "rune", "Word", "Octet"]
OTHERS = [
    *["Blob", "[]byte", "[]uint8", "Words", "Table", "Tree", "Same", "Token", "Moment", "Stamp", "hidden", "any"],
    *["interface{}", "time.Duration", "json.RawMessage", "metav1.Time", "metav1.MicroTime", "metav1.Duration"],
    *["metav1.LabelSelector", "resource.Quantity", "runtime.RawExtension", "intstr.IntOrString"],
]
OPTIONS = ["", "", ",omitempty", ",omitempty", ",omitzero", ",string", ",omitempty,string", ",inline"]


def go_type(chance: random.Random, earlier: int, depth: int = 0) -> str:
    if depth < 3 and chance.random() < 0.45:
        form = chance.choice(["*@", "*@", "[]@", "[2]@", "map[string]@", "map[int]@", "Box[@]", "struct{ In @ }"])
        return form.replace("@", go_type(chance, earlier, depth + 1))
    if earlier and chance.random() < 0.15:
        return f"T{chance.randrange(earlier)}"
    return chance.choice(SCALARS + OTHERS)


def struct(chance: random.Random, index: int) -> str:
    lines = []
    embeddable = [f"T{each}" for each in range(max(0, index - 5), index)] + ["Word", "hidden", "metav1.TypeMeta"]
    for embedded in chance.sample(embeddable, chance.choice([0, 0, 1, 2])):
        tag = chance.choice(["", '`json:",inline"`', '`json:""`', '`json:"n0"`', '`json:",omitempty"`'])
        lines.append(f"{chance.choice(['', '', '*'])}{embedded} {tag}")
    for number in range(chance.randint(1, 5)):
        name = chance.choice(["", "-", f"n{number}", f"n{number}", f"n{chance.randrange(8)}"])
        lines.append(chance.choice(["", "", "", "// +optional", "// +required"]))
        lines.append(f'F{number} {go_type(chance, index)} `json:"{name}{chance.choice(OPTIONS)}"`')
    return f"\ntype T{index} struct {{\n" + "".join(f"\t{line}\n" for line in lines if line) + "}\n"


def package(seed: int, types: int) -> str:
    chance = random.Random(seed)
    return PRELUDE + "".join(struct(chance, index) for index in range(types))
