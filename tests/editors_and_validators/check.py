#!/usr/bin/env python3
"""Gives the outputs to real consumers: the SARIF schema, Microsoft's validator, VS Code's text
document and Vim. Needs npm, vim and the jsonschema module (Debian: python3-jsonschema).
"""
import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PACKAGES = ["@microsoft/sarif-multitool@5.7.0", "vscode-languageserver-textdocument@1"]

# GitHub's older rules are off by default. SARIF2006 would fetch every URL in a document.
VALIDATOR_RULES = {
    "GH1001.ProvideRequiredLocationProperties": "Error",
    "GH1002.InlineThreadFlowLocations": "Error",
    "GH1003.ProvideRequiredRegionProperties": "Error",
    "GH1004.ReviewArraysThatExceedConfigurableDefaults": "Error",
    "GH1005.LocationsMustBeRelativeUrisOrFilePaths": "Error",
    "GH1006.ProvideCheckoutPath": "Error",
    "GH1007.ProvideFullyFormattedMessageStrings": "Error",
    "SARIF2006.UrisShouldBeReachable": "Disabled",
}

# It asks for the tool's home page. The corpus has one, and the checker has none.
ACCEPTED_WARNING = "SARIF2005"

CHECKER_RUNS = {
    "empty": ["common.hlo"],
    "fatal": ["fatal.hlo"],
    "unplaced": ["missing.hlo"],
    "samples": ["-Rpass-missed", "model.hlo", "typos.hlo", "kernel.hlo", "suite.bench"],
}


def require(condition: object, failure: str) -> None:
    if not condition:
        sys.exit(failure)


def run(folder: Path, *command: str | Path) -> None:
    subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, timeout=600, check=True)


def write_outputs(build: Path, folder: Path) -> None:
    run(folder, build / "tests/editors_and_validators/consumer_corpus", folder)
    for name, arguments in CHECKER_RUNS.items():
        with (folder / f"{name}.sarif").open("wb") as out:
            subprocess.run([build / "examples/hlocheck", "--format", "sarif", *arguments],
                           cwd=HERE.parents[1] / "examples/samples", stdout=out, check=False)


def check_schema(folder: Path, schema: Path, documents: list[Path]) -> None:
    for document in documents:
        run(folder, sys.executable, "-W", "ignore", "-m", "jsonschema", "-i", document, schema)
    print(f"schema: {len(documents)} documents are valid")


def check_validator(folder: Path, schema: Path, documents: list[Path]) -> None:
    settings = "".join(
        f'<Properties Key="{rule}.Options">'
        f'<Property Key="RuleEnabled" Value="{state}" Type="Driver.RuleEnabledState"/></Properties>'
        for rule, state in VALIDATOR_RULES.items())
    (folder / "config.xml").write_text(f"<Properties>{settings}</Properties>", "utf-8")
    # The npm wrapper passes its arguments through a shell, so this runs the program itself.
    program = subprocess.check_output(["node", "-p", "require('@microsoft/sarif-multitool')"],
                                      cwd=folder, encoding="utf-8").strip()
    run(folder, program, "validate", *documents, "-j", schema, "-c", "config.xml",
        "--rule-kind", "Sarif;Ghas", "-o", "verdict.json")
    results = json.loads((folder / "verdict.json").read_bytes())["runs"][0]["results"]
    require([result["ruleId"] for result in results] == [ACCEPTED_WARNING] * len(CHECKER_RUNS),
            f"the validator says: {json.dumps(results, indent=2)}")
    print(f"validator: {len(documents)} documents pass, the checker's with {ACCEPTED_WARNING}")


def check_vim(folder: Path, log: str, errorformat: str = "&") -> None:
    run(folder, "vim", "-es", "-N", "-u", "NONE", "-i", "NONE", "-n", "--cmd", "set encoding=utf-8",
        "-c", f"set errorformat{errorformat}", "-c", f"cgetfile {log}", "-S", HERE / "quickfix.vim")
    jumps = json.loads((folder / "jumps.json").read_text("utf-8"))
    reports = [json.loads(line) for line in (folder / "corpus.jsonl").read_bytes().splitlines()]
    files = [report["location"]["file"] for report in reports]
    require([jump["file"] for jump in jumps if "warning:" in jump["text"]] == files,
            f"{log}: Vim does not list each report once")
    for jump in jumps:
        # To Vim, a file with lone CRs is one line.
        require(jump["file"] == "cr.txt" or jump["word"] == "bad", f"{log}: Vim goes astray: {jump}")
    print(f"vim: {len(jumps)} entries for {len(files)} reports in {log} are right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, with the tests and examples")
    parser.add_argument("schema", type=Path, help="sarif-schema-2.1.0.json, from OASIS")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_outputs(arguments.build.resolve(), folder)
        documents = sorted(folder.glob("*.sarif"))
        check_schema(folder, arguments.schema.resolve(), documents)
        run(folder, "npm", "install", "--silent", "--no-audit", "--prefix", folder, *PACKAGES)
        check_validator(folder, arguments.schema.resolve(), documents)
        run(folder, "node", shutil.copy(HERE / "edits.mjs", folder))
        for log in ("rich.log", "classic.log", "short.log"):
            check_vim(folder, log)
        check_vim(folder, "rich.log", r"=%-G\ %.%#,%f:%l:%c:\ %m")


if __name__ == "__main__":
    main()
