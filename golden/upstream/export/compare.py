"""Holds `goapi-names openapi` against the real generator, the real builders and encoding/json."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import random_types
from openapi_schema_validator import OAS30Validator, OAS31Validator
from openapi_spec_validator import validate

UPSTREAM = Path(__file__).resolve().parent.parent
FIXTURES = UPSTREAM.parent / "export"
GENERATIONS = sorted(path.name for path in UPSTREAM.glob("v0.*"))
KIND = "x-kubernetes-group-version-kind"


def output(*command: str | Path, folder: Path = UPSTREAM) -> str:
    return subprocess.run(command, cwd=folder, check=True, text=True, stdout=subprocess.PIPE).stdout


def judge(generation: str, *args: str | Path) -> Any:
    answer = json.loads(output(UPSTREAM / "run", generation, *args))
    if answer.get("faults"):
        sys.exit(f"{generation}: {answer['faults']}")
    return answer


def definitions(document: Any) -> Any:
    return document.get("definitions") or document["components"]["schemas"]


def differences(ours: Any, theirs: Any, place: str) -> Iterator[str]:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in sorted(ours.keys() | theirs.keys()):
            yield from differences(ours.get(key, "nothing"), theirs.get(key, "nothing"), f"{place}/{key}")
    elif ours != theirs:
        yield f"{place}: we write {ours!r:.300}, upstream {theirs!r:.300}"


def module(folder: Path, name: str, generation: str) -> None:
    """Makes `folder` a module with the generation's requirements."""
    text = (UPSTREAM / generation / "go.mod").read_text()
    required = "".join(f"require {each}\n" for each in re.findall(r"^\t(k8s\.io/\S+ v\S+)", text, re.MULTILINE))
    (folder / "go.mod").write_text(f"module {name}\n\ngo 1.26.0\n\n{required}")


def mapping(folder: Path, record: bool) -> Iterator[str]:
    """The answers that `cargo test` replays are still upstream's."""
    parts = re.split(r"^-- (.*) --\n", (FIXTURES / "mapping.txtar").read_text(), flags=re.MULTILINE)
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    lines = []
    for generation in GENERATIONS:
        answer = judge(generation, "definitions", "-C", folder)
        for version, spec in [("v2", "2.0"), ("v3", "3.0")]:
            own = {name: schema for name, schema in answer[version].items() if "mapping" in name}
            lines.append(json.dumps({"apiserver": generation, "spec": spec, "definitions": own}, sort_keys=True) + "\n")
    recorded = FIXTURES / "mapping.recorded.jsonl"
    if record:
        recorded.write_text("".join(lines))
    elif recorded.read_text() != "".join(lines):
        yield f"{recorded.name} is no longer what upstream answers; derive it again with --record"


def whole_api(binary: Path, folder: Path) -> Iterator[str]:
    generation = GENERATIONS[-1]
    module(folder, "example.com/whole", generation)
    # Building the judge does not download this module.
    root = Path(json.loads(output("go", "mod", "download", "-json", "k8s.io/api", folder=UPSTREAM / generation))["Dir"])
    marked = [path.parent for path in sorted(root.rglob("doc.go")) if "+k8s:openapi-gen=true" in path.read_text()]
    answer = judge(generation, "definitions", *(f"k8s.io/api/{path.relative_to(root)}" for path in marked))
    for version, spec in [("v2", "2.0"), ("v3", "3.0")]:
        command = ["openapi", "--upstream", "--spec", spec, "k8s.io/api/..."]
        ours = definitions(json.loads(output(binary, *command, folder=folder)))
        theirs = {
            name: each for name, each in answer[version].items() if name.startswith("io.k8s.api.") or name in ours
        }
        # Which groups claim apimachinery's own kinds depends on what a server serves.
        for name, schema in [*ours.items(), *theirs.items()]:
            if name.startswith("io.k8s.apimachinery."):
                schema.pop(KIND, None)
        yield from differences(ours, theirs, version)
        print(f"k8s.io/api {generation}, {version}: {len(theirs)} definitions compared")


def values(binary: Path, folder: Path, seed: int, types: int) -> Iterator[str]:
    generation = GENERATIONS[-1]
    module(folder, "example.com/random", generation)
    (folder / "api").mkdir()
    (folder / "api/doc.go").write_text(random_types.package(seed, types))
    written = judge(generation, "values", "-C", folder)["values"]
    for spec, validator in [("3.0", OAS30Validator), ("3.1", OAS31Validator)]:
        document = json.loads(output(binary, "openapi", "--spec", spec, "./api", folder=folder))
        validate(document)
        for go_type, samples in written.items():
            name = "com.example.random.api." + go_type.rsplit(".", 1)[1]
            schemas = {"components": document["components"], "$ref": f"#/components/schemas/{name}"}
            published = definitions(document)[name].get("properties")
            for sample in samples or []:
                for error in validator(schemas).iter_errors(sample):
                    yield f"{spec} {name}{error.json_path[1:]}: {error.message:.200}"
                if published is not None and sample.keys() - published.keys():
                    yield f"{spec} {name} lacks {sample.keys() - published.keys()}"
    count = sum(len(samples or []) for samples in written.values())
    print(f"seed {seed}: {count} values of {len(written)} types validated")
    if count < types:
        yield "Go wrote too few values to prove anything"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda text: Path(text).resolve())
    parser.add_argument("--record", action="store_true", help="write the recorded answers again")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--types", type=int, default=300)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in range(3)]
        faults = [
            *mapping(folders[0], args.record),
            *whole_api(args.binary, folders[1]),
            *values(args.binary, folders[2], args.seed, args.types),
        ]
    if faults:
        sys.exit("\n".join([*faults[:40], f"{len(faults)} differences"]))


if __name__ == "__main__":
    main()
