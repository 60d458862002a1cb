"""A real API server calls a webhook whose models were generated from `goapi-names openapi`.

Run under with-apiserver: webhook.py BINARY MODULE_DIR, with datamodel-codegen, openapi-typescript and tsc on PATH.
"""

import base64
import importlib
import json
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

from openapi_schema_validator import OAS30Validator, OAS31Validator
from openapi_spec_validator import validate

REVIEW = "k8s.io/api/admission/v1.AdmissionReview"
# It compiles only if the admitted object can be read.
TYPESCRIPT = """import type { components } from "./review";
const request: Pick<components["schemas"]["AdmissionRequest"], "object" | "oldObject"> =
  { object: { data: { colour: "red" } }, oldObject: null };
export const data: unknown = request.object?.["data"];
"""


def run(*command: str | Path, stdin: str | None = None) -> str:
    return subprocess.run(command, input=stdin, check=True, text=True, stdout=subprocess.PIPE).stdout


def serve(models: Any, folder: Path, received: list[Any]) -> HTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            received.append(json.loads(body))
            review = models.AdmissionReview.model_validate_json(body)
            admitted = review.request.model_dump(mode="json")["object"]
            patch = [{"op": "add", "path": "/data/echo", "value": admitted["data"]["colour"]}]
            encoded = base64.b64encode(json.dumps(patch).encode()).decode()
            response = models.AdmissionResponse(
                uid=review.request.uid, allowed=True, patchType="JSONPatch", patch=encoded
            )
            answer = models.AdmissionReview(apiVersion=review.apiVersion, kind=review.kind, response=response)
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(answer.model_dump_json(exclude_none=True).encode())

    key, certificate = folder / "key.pem", folder / "cert.pem"
    subject = ["-subj", "/CN=webhook", "-addext", "subjectAltName=IP:127.0.0.1"]
    openssl = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject]
    subprocess.run([*openssl, "-keyout", str(key), "-out", str(certificate)], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def register(port: int, certificate: Path) -> None:
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["configmaps"]}
    client = {
        "url": f"https://127.0.0.1:{port}/mutate",
        "caBundle": base64.b64encode(certificate.read_bytes()).decode(),
    }
    hook = {
        "name": "echo.example.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "default"}},
        "rules": [rule],
        "clientConfig": client,
    }
    kind = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration"}
    run("kubectl", "create", "-f", "-", stdin=json.dumps({**kind, "metadata": {"name": "echo"}, "webhooks": [hook]}))


def patched_data() -> Any:
    """The server takes a moment to notice a new webhook."""
    for attempt in range(60):
        created = run("kubectl", "create", "configmap", f"c{attempt}", "--from-literal=colour=red", "-o", "json")
        if "echo" in (data := json.loads(created)["data"]):
            return data
        time.sleep(0.5)
    sys.exit("the webhook was never called")


def main(binary: str, module: str, folder: Path) -> None:
    documents = {}
    for spec in ["2.0", "3.0", "3.1"]:
        flags = ["--spec", spec, "--short-names", "--webhook", "/mutate"]
        run(binary, "-C", module, "openapi", REVIEW, *flags, "-o", folder / f"{spec}.json")
        documents[spec] = json.loads((folder / f"{spec}.json").read_text())
        validate(documents[spec])

    run("openapi-typescript", folder / "3.0.json", "-o", folder / "review.d.ts")
    (folder / "use.ts").write_text(TYPESCRIPT)
    run("tsc", "--strict", "--noEmit", folder / "use.ts")

    flags = ["--input-file-type", "openapi", "--output-model-type", "pydantic_v2.BaseModel"]
    run("datamodel-codegen", "--input", folder / "3.0.json", *flags, "--output", folder / "models.py")
    sys.path.insert(0, str(folder))
    received: list[Any] = []
    server = serve(importlib.import_module("models"), folder, received)
    register(server.server_port, folder / "cert.pem")
    if (data := patched_data()) != {"colour": "red", "echo": "red"}:
        sys.exit(f"the ConfigMap holds {data}")

    for spec, validator in [("3.0", OAS30Validator), ("3.1", OAS31Validator)]:
        root = {"components": documents[spec]["components"], "$ref": "#/components/schemas/AdmissionReview"}
        validator(root).validate(received[0])
    print("the webhook patched a ConfigMap, and the server's request fits the spec")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], Path(scratch))
