"""Holds every reply that any test gets against the server's own /openapi.json."""

import re

import jsonschema


def strict(schema):
    """The same, where an object with listed properties may have no others: so none goes undocumented."""
    if isinstance(schema, list):
        return [strict(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    closed = {"additionalProperties": False} if schema.get("type") == "object" and "properties" in schema else {}
    return closed | {name: strict(value) for name, value in schema.items()}


class Contract:
    def __init__(self, document):
        self.operations = {(verb.upper(), path): operation
                           for path, verbs in document["paths"].items() for verb, operation in verbs.items()}
        schemas = document["components"]["schemas"]
        for name, schema in schemas.items():
            if "allOf" in schema:
                base, more = schemas[schema["allOf"][0]["$ref"].split("/")[-1]], schema["allOf"][1]
                schemas[name] = {"type": "object", "required": base["required"] + more["required"],
                                 "properties": base["properties"] | more["properties"]}
        self.components = {"components": {"schemas": strict(schemas)}}

    def check(self, verb, path, reply):
        for (known_verb, pattern), operation in self.operations.items():
            if verb == known_verb and re.fullmatch(re.sub(r"{\w+}", "[^/]+", pattern), path):
                response = operation["responses"]["default" if reply.status_code >= 400 else str(reply.status_code)]
                kind = reply.headers.get("Content-Type", "").split(";")[0]
                schema = response["content"][kind]["schema"] if reply.content else None
                if kind == "application/json":
                    jsonschema.Draft202012Validator(schema | self.components).validate(reply.json())
