#!/usr/bin/env python3
"""Tests examples/mlir/explainer.h through mlir-why. usage: explainer.py MLIR-WHY"""
import re
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
SUM = "%r = arith.addi %a, %b : i32"
INTEGERS = "%a: i32, %b: i32"
WRITE = "vector.transfer_write %v, %m[%i] : vector<4xf32>, memref<?xf32>"
VECTORS = "%v: vector<4xf32>, %m: memref<?xf32>, %i: index"


def function(arguments: str, body: str, result: str = "") -> str:
    """The body starts on line 2, and `result` is the type of its %r."""
    if result:
        return f"func.func @f({arguments}) -> {result} {{\n{body}\nreturn %r : {result}\n}}\n"
    return f"func.func @f({arguments}) {{\n{body}\nreturn\n}}\n"


def replacing(*pairs: tuple[str, str]) -> str:
    """A PDL pattern for each pair, which replaces one binary operation with the other."""
    return "".join(f"""
        pdl.pattern : benefit(1) {{
          %type = type
          %a = operand
          %b = operand
          %old = operation "{old}"(%a, %b : !pdl.value, !pdl.value) -> (%type : !pdl.type)
          rewrite %old {{
            %new = operation "{new}"(%a, %b : !pdl.value, !pdl.value) -> (%type : !pdl.type)
            replace %old with %new
          }}
        }}""" for old, new in pairs)


class Explainer(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_why(self, options: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([str(PROGRAM), *options.split()], cwd=self.folder, encoding="utf-8",
                              capture_output=True, timeout=120, check=False)

    def check(self, options: str, text: str, expected: str, pdl: str = "") -> None:
        """Compares all but the excerpts, and requires the status and IR of MLIR's own driver."""
        (self.folder / "in.mlir").write_text(text, "utf-8")
        (self.folder / "pdl.mlir").write_text(pdl, "utf-8")
        options += " --print in.mlir" + (" --pdl=pdl.mlir" if pdl else "")
        ours, plain = self.run_why(options), self.run_why(options + " --plain")
        unwrapped = re.sub(r"\n {12,}", " ", ours.stderr)
        said = [line for line in unwrapped.splitlines() if not line.lstrip(" 0123456789").startswith("|")]
        self.assertEqual(said, textwrap.dedent(expected).strip().splitlines())
        self.assertEqual(ours.returncode, 1 if "error" in expected else 0)
        self.assertEqual(ours.returncode, plain.returncode)
        self.assertEqual(ours.stdout, plain.stdout)

    def test_a_conversion_that_works_says_nothing(self) -> None:
        loop = function("%n: index, %m: memref<?xindex>", """
            scf.for %i = %n to %n step %n {
              memref.store %i, %m[%i] : memref<?xindex>
            }""")
        for mode in "", "--full":
            self.check(f"--convert=scf,cf,arith,memref,func {mode}", loop, "")

    def test_a_reason(self) -> None:
        self.check("--convert=vector", function("%v: vector<2x4xf32>", "%l, %r = vector.deinterleave %v : vector<2x4xf32> -> vector<2x2xf32>"), """
            in.mlir:2:10: error: failed to legalize operation 'vector.deinterleave' that was explicitly marked illegal
                = note: VectorDeinterleaveOpLowering declined: DeinterleaveOp not rank 1""")

    def test_a_template_keeps_its_arguments(self) -> None:
        self.check("--convert=memref", function("%m: memref<2x2xf32>", "%r = memref.collapse_shape %m [[0, 1]] : memref<2x2xf32> into memref<4xf32>"), """
            in.mlir:2:6: error: failed to legalize operation 'memref.collapse_shape' that was explicitly marked illegal
                = note: ReassociatingReshapeOpConversion<memref::CollapseShapeOp> declined: reassociation operations should have been expanded beforehand""")

    def test_a_type_with_no_conversion(self) -> None:
        self.check("--convert=arith", function("%t: tensor<4xi32>", "%r = arith.addi %t, %t : tensor<4xi32>"), """
            in.mlir:2:6: error: failed to legalize operation 'arith.addi' that was explicitly marked illegal
                = note: VectorConvertToLLVMPattern<arith::AddIOp, LLVM::AddOp, arith::AttrConvertOverflowToLLVM> declined: the type converter has no conversion for 'tensor<4xi32>'""")

    def test_no_pattern(self) -> None:
        self.check("--convert=arith --full", function(INTEGERS, SUM), """
            in.mlir:1:1: error: failed to legalize operation 'func.func'
                = note: no pattern exists for 'func.func'""")

    def test_a_rollback(self) -> None:
        self.check("--convert=scf", function("%c: i1", "scf.if %c {\nscf.yield\n}"), """
            in.mlir:2:1: error: failed to legalize operation 'scf.if' that was explicitly marked illegal
                = note: IfLowering matched, but was rolled back: it made 'cf.br', which could not be handled
                =   note: no pattern exists for 'cf.br'""")

    def test_a_rollback_for_a_reason(self) -> None:
        tensors = function("%a: tensor<4xi32>, %b: tensor<4xi32>", "%r = arith.ceildivsi %a, %b : tensor<4xi32>")
        self.check("--convert=arith", tensors, """
            in.mlir:2:6: error: failed to legalize operation 'arith.ceildivsi' that was explicitly marked illegal
                = note: unnamed pattern for 'arith.ceildivsi' matched, but was rolled back: it made 'arith.divsi', which could not be handled
                =   note: VectorConvertToLLVMPattern<arith::DivSIOp, LLVM::SDivOp> declined: the type converter has no conversion for 'tensor<4xi32>'""",
                   replacing(("arith.ceildivsi", "arith.divsi")))

    def test_a_rollback_for_the_function_that_got_a_block(self) -> None:
        loop = function("%n: index", "scf.for %i = %n to %n step %n {\n}")
        (self.folder / "loop.mlir").write_text(loop, "utf-8")
        if self.run_why("--convert=scf,cf,arith --plain loop.mlir").returncode == 0:
            self.skipTest("MLIR 22 does not legalize the function again")
        self.check("--convert=scf,cf,arith", loop, """
            in.mlir:2:1: error: failed to legalize operation 'scf.for' that was explicitly marked illegal
                = note: ForLowering matched, but was rolled back: it changed 'func.func', which could not be handled
                =   note: no pattern exists for 'func.func'""")

    def test_pdl_patterns_take_part_in_a_conversion(self) -> None:
        ceiling = function(INTEGERS, "%r = arith.ceildivsi %a, %b : i32")
        self.check("--convert=arith", ceiling, "", replacing(("arith.ceildivsi", "arith.divsi")))
        self.check("--convert=arith", ceiling, """
            in.mlir:2:6: error: failed to legalize operation 'arith.ceildivsi' that was explicitly marked illegal
                = note: unnamed pattern for 'arith.ceildivsi' declined: it is not tried, as it may make 'arith.floordivsi', which cannot become legal""",
                   replacing(("arith.ceildivsi", "arith.floordivsi")))

    def test_canonicalization_says_nothing(self) -> None:
        twice = "%c = arith.constant 1 : i32\n%s = arith.addi %a, %c : i32\n%r = arith.addi %s, %c : i32"
        self.check("--canonicalize", function(INTEGERS, twice, "i32"), "")

    def test_each_leftover_has_its_reason(self) -> None:
        self.check("", function(VECTORS, f"{WRITE}\n{WRITE}"), """
            in.mlir:2:1: error: cannot lower 'vector.transfer_write'
                = note: TransferWriteToVectorStoreLowering declined: out of bounds dim: vector.transfer_write %arg0, %arg1[%arg2] : vector<4xf32>, memref<?xf32>
            in.mlir:3:1: error: cannot lower 'vector.transfer_write'
                = note: TransferWriteToVectorStoreLowering declined: out of bounds dim: vector.transfer_write %arg0, %arg1[%arg2] : vector<4xf32>, memref<?xf32>""")

    def test_a_leftover_says_what_made_it(self) -> None:
        store = "vector.store %v, %m[%i] : memref<?xf32>, vector<4xf32>"
        self.check("", function(VECTORS, store), """
            in.mlir:2:1: error: cannot lower 'vector.transfer_write'
                = note: made from 'vector.store' by unnamed pattern for 'vector.store'
                = note: TransferWriteToVectorStoreLowering declined: out of bounds dim: vector.transfer_write %arg0, %arg1[%arg2] : vector<4xf32>, memref<?xf32>""", """
            pdl.pattern : benefit(1) {
              %v = operand
              %m = operand
              %i = operand
              %old = operation "vector.store"(%v, %m, %i : !pdl.value, !pdl.value, !pdl.value)
              rewrite %old {
                %map = attribute = affine_map<(d0) -> (d0)>
                %bounds = attribute = [false]
                %sizes = attribute = array<i32: 1, 1, 1, 0>
                %new = operation "vector.transfer_write"(%v, %m, %i : !pdl.value, !pdl.value, !pdl.value)
                    {"permutation_map" = %map, "in_bounds" = %bounds, "operandSegmentSizes" = %sizes}
                erase %old
              }
            }""")

    def test_a_cycle_of_unnamed_patterns(self) -> None:
        cycle = replacing(("arith.addi", "arith.muli"), ("arith.muli", "arith.xori"), ("arith.xori", "arith.addi"))
        self.check("--max-rewrites=30", function(INTEGERS, SUM, "i32"), """
            in.mlir:2:6: error: the patterns did not converge
                = note: unnamed pattern for 'arith.addi', unnamed pattern for 'arith.muli' and unnamed pattern for 'arith.xori' undo each other: 100 times on this operation""", cycle)

    def test_a_long_cycle_is_told_of_while_it_runs(self) -> None:
        self.check("--max-rewrites=11000", function(INTEGERS, SUM, "i32"), """
            in.mlir:2:6: warning: the patterns have not converged after 100000 rewrites
                = note: unnamed pattern for 'arith.addi' keeps applying: 100000 times on this operation
            in.mlir:2:6: error: the patterns did not converge
                = note: unnamed pattern for 'arith.addi' keeps applying: 110000 times on this operation""",
                   replacing(("arith.addi", "arith.addi")))

    def test_locations(self) -> None:
        (self.folder / "model.py").write_text("import nn\ny = relu(x)\n", "utf-8")
        message = "error: failed to legalize operation 'arith.ceildivsi' that was explicitly marked illegal"
        note = "    = note: no pattern exists for 'arith.ceildivsi'"
        for location, lines in {
            '"missing.py":7:3': [f"missing.py:7:3: {message}", note],
            '"model.py":99:1': [f"model.py:99:1: {message}", note],
            'unknown': [f"mlir-why: {message}", note],
            '"relu"("model.py":2:5)': [f"model.py:2:5: {message}", note, "    = note: in 'relu'"],
            'callsite("model.py":2:5 at "in.mlir":1:1)': [f"model.py:2:5: {message}", note, "in.mlir:1:1: note: called from"],
            'fused["relu", "model.py":2:5, "missing.py":7:3]':
                [f"model.py:2:5: {message}", note, "missing.py:7:3: note: also here", "    = note: in 'relu'"],
        }.items():
            with self.subTest(location):
                text = function(INTEGERS, f"%r = arith.ceildivsi %a, %b : i32 loc({location})")
                self.check("--convert=arith", text, "\n".join(lines))

    def test_a_file_that_was_not_loaded_is_quoted(self) -> None:
        (self.folder / "model.py").write_text("y = relu(x)\n", "utf-8")
        (self.folder / "in.mlir").write_text(function(VECTORS, f'{WRITE} loc("model.py":1:5)'), "utf-8")
        self.assertIn("  1 | y = relu(x)\n    |     ^^^^^^^\n", self.run_why("in.mlir").stderr)

    def test_the_counts_name_dead_patterns(self) -> None:
        (self.folder / "in.mlir").write_text(function(VECTORS, WRITE), "utf-8")
        counts = self.run_why("--pattern-stats in.mlir").stdout
        self.assertRegex(counts, "\nTransferWriteToVectorStoreLowering +1 +0 +1\n")
        self.assertRegex(counts, "\nnever tried: .*TransferReadToVectorLoadLowering")

    def test_bad_arguments(self) -> None:
        for options, message in {
            "": "usage: mlir-why",
            "--full a.mlir": "usage: mlir-why",
            "--max-rewrites=many a.mlir": "usage: mlir-why",
            "--convert=memrf a.mlir": "did you mean 'memref'?",
            "a.mlir": "cannot read 'a.mlir'",
        }.items():
            result = self.run_why(options)
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    unittest.main()
