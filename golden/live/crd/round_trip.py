"""Usage: with-apiserver python round_trip.py GOAPI_NAMES SCHEMARS_SAMPLE

The server must refuse each schema as it is, accept it inlined, store a sample unchanged, and refuse a wrong one.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import models

Json = dict[str, Any]


@dataclass
class Case:
    name: str
    source: Json
    sample: Json
    wrong_spec: Json
    root: str | None = None


def run(*command: str, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def output(*command: str, text: str = "") -> str:
    done = run(*command, text=text)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)}: {done.stderr}")
    return done.stdout


def deployment() -> Json:
    """It spells out the empty objects that the v3 document gives as defaults, since the server would add them."""
    container = {
        "name": "shop",
        "ports": [{"containerPort": 80, "protocol": "TCP"}],
        "resources": {"limits": {"memory": "1Gi"}},
        "livenessProbe": {"httpGet": {"port": 80}},
        "readinessProbe": {"httpGet": {"port": "http"}},
    }
    metadata = {"labels": {"app": "shop"}, "managedFields": [{"fieldsV1": {"f:spec": {"f:replicas": {}}}}]}
    spec = {
        "selector": {"matchLabels": {"app": "shop"}},
        "strategy": {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": "25%"}},
        "template": {"metadata": metadata, "spec": {"containers": [container]}},
    }
    return {"spec": spec, "status": {}}


def cases(schemars_sample: str) -> Iterator[Case]:
    wrapped = json.loads(Path(__file__).with_name("wrapped.json").read_text())
    yield Case(
        "wrapped", wrapped, {"spec": {"Count": 1, "owner": None, "state": None}, "status": None}, {"state": "Lost"}
    )
    for name, path in [("deploymentv2", "/openapi/v2"), ("deploymentv3", "/openapi/v3/apis/apps/v1")]:
        yield Case(
            name, json.loads(output("kubectl", "get", "--raw", path)), deployment(), {"replicas": "1"}, "Deployment"
        )
    yield Case(
        "pydantic", models.Resource.model_json_schema(), models.SAMPLE.model_dump(mode="json"), {"colour": "green"}
    )
    made = json.loads(output(schemars_sample))
    for dialect, schema in made["schemas"].items():
        yield Case(f"schemars{dialect}", schema, made["sample"], {"ports": [True]})


def crd(name: str, schema: Json) -> str:
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    names = {"plural": name, "kind": f"{name.title()}Thing"}
    return json.dumps(
        {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{name}.example.com"},
            "spec": {"group": "example.com", "scope": "Cluster", "names": names, "versions": [version]},
        }
    )


def await_served(name: str) -> None:
    """`kubectl wait` fails on a CRD that has no conditions yet, and discovery lags behind them, so ask for the list."""
    deadline = time.monotonic() + 60
    while (listed := run("kubectl", "get", f"{name}.example.com")).returncode != 0:
        if time.monotonic() > deadline:
            sys.exit(f"{name} is not served: {listed.stderr}")
        time.sleep(0.2)


def faults(case: Case, binary: str) -> Iterator[str]:
    create = ("kubectl", "create", "--validate=strict", "-o", "json", "-f", "-")
    inline = [binary, "inline", "-", "--cut-cycles"]
    if case.root:
        inline += ["--root", case.root]
    elif run(*create, "--dry-run=server", text=crd(case.name, case.source)).returncode == 0:
        yield "the schema was acceptable as it was, so it tests nothing"
    output(*create, text=crd(case.name, json.loads(output(*inline, text=json.dumps(case.source)))))
    await_served(case.name)

    head = {"apiVersion": "example.com/v1", "kind": f"{case.name.title()}Thing", "metadata": {"name": "sample"}}
    wrong = head | {"spec": case.sample["spec"] | case.wrong_spec}
    if "is invalid" not in run(*create, "--dry-run=server", text=json.dumps(wrong)).stderr:
        yield f"{case.wrong_spec} was not refused as invalid"
    stored = json.loads(output(*create, text=json.dumps(head | case.sample)))
    if stored | head != head | case.sample:
        yield f"sent {case.sample}, but got back {stored}"


def main() -> None:
    binary, schemars_sample = sys.argv[1:]
    failed = False
    for case in list(cases(schemars_sample)):
        found = list(faults(case, binary))
        print(f"{case.name}: {'; '.join(found) or 'accepted, and the sample came back unchanged'}")
        failed |= bool(found)
    sys.exit(failed)


if __name__ == "__main__":
    main()
