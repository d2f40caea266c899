#!/usr/bin/env python3
"""Tests each step of an explanation on MLIR's own passes. The expected text is for MLIR 19.

usage: upstream.py MLIR-OPT-WHY MLIR-OPT-WITHOUT-THE-LIBRARY
"""
import os
import subprocess
import sys
import unittest

from tools import ToolTest, function

WHY, PLAIN = (os.path.abspath(sys.argv.pop(1)) for _ in range(2))
TO_SPIRV = "--convert-gpu-to-spirv"
TO_LINALG = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg))"


def kernel(arguments: str, body: str, target: str = "v1.3, [Shader, GroupNonUniformArithmetic]") -> str:
    return f"""module attributes {{gpu.container_module, spirv.target_env = #spirv.target_env<
      #spirv.vce<{target}, [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>}} {{
      gpu.module @kernels {{
        gpu.func @k({arguments}) kernel attributes {{spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>}} {{
          {body}
          gpu.return
    }} }} }}"""


class Upstream(ToolTest):
    with_library, without_library = WHY, PLAIN

    def says(self, flags: str, source: str, *phrases: str, never: str = "\0", **settings: str) -> None:
        text = "\n".join(self.added_lines(flags, source, **settings))
        for phrase in phrases:
            self.assertIn(phrase, text)
        self.assertNotIn(never, text)

    def test_shapes(self) -> None:
        for kind, old, new in [("a static shape", "memref<?xi8>", "memref<4xi8>"), ("a rank of 1", "memref<i8>", "memref<1xi8>"),
                               ("the identity layout", "memref<2xi8, strided<[3]>>", "memref<2xi8>")]:
            body = f"%r = memref.alloca({'%n' if '?' in old else ''}) : {old}"
            self.says("--convert-memref-to-emitc", function("%n: index", body),
                      f"it would convert with {kind}: result 0 as '{new}', not '{old}'")
        self.says(TO_LINALG, function("%t: tensor<*xf32>", "%r = tosa.exp %t : (tensor<*xf32>) -> tensor<*xf32>"),
                  "with a known rank: operand 0 as 'tensor<4xf32>', not 'tensor<*xf32>' (also result 0)")

    def test_vectors(self) -> None:
        self.says(TO_SPIRV, kernel("", "%v = arith.constant dense<1.0> : vector<7xf32>"), "with another vector length")
        self.says("--convert-arith-to-emitc", function("%v: vector<2xf32>", "%r = arith.negf %v : vector<2xf32>"), "with scalars")

    def test_a_value_is_tried_before_a_type(self) -> None:
        self.says(TO_SPIRV, kernel("", "%c = arith.constant 9999999999 : index"),
                  "it would convert with another value: 1, not 9999999999")

    def test_a_type_that_is_too_wide_is_narrowed_as_little_as_possible(self) -> None:
        body = "%x = arith.constant 1.0 : f80"
        self.says(TO_SPIRV, kernel("", body, "v1.3, [Shader, Float64]"), "result 0 as 'f64', not 'f80'")

    def test_enum_attributes(self) -> None:
        self.says(TO_SPIRV, kernel("%x: i32", "%r = gpu.subgroup_reduce xor %x : (i32) -> i32"),
                  "attribute 'op' set to #gpu<all_reduce_op add>, not #gpu<all_reduce_op xor>")
        self.says(TO_SPIRV, kernel("%m: memref<8xi32>, %x: i32, %i: index", "%r = memref.atomic_rmw muli %x, %m[%i] : (i32, memref<8xi32>) -> i32"),
                  "attribute 'kind' set to addi, not muli")

    def test_a_constant_operand(self) -> None:
        body = "%r = tosa.transpose %t, %p : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>"
        self.says(TO_LINALG.replace("linalg", "linalg-named"), function("%t: tensor<2x3xf32>, %p: tensor<2xi32>", body),
                  "it would convert with a constant as operand 1")

    def test_a_variant_that_is_not_enough_says_so(self) -> None:
        load = "%r = memref.load %m[%i] : memref<?xi8>"
        self.says("--convert-memref-to-emitc", function("%m: memref<?xi8>, %i: index", load), "it would convert with a static shape",
                  "but that is not enough: operand 0 is an argument of 'func.func', and this pass does not convert that operation")
        self.says(TO_SPIRV, kernel("%m: memref<?x?xf32>, %i: index", "%r = memref.load %m[%i, %i] : memref<?x?xf32>"),
                  "it would convert with a static shape", never="not enough")

    def test_a_variant_that_converts_to_invalid_ir_says_so(self) -> None:
        self.says("--convert-memref-to-emitc", function("%n: index", "%m = memref.alloca(%n) : memref<?xf16>"),
                  "not 'memref<?xf16>' (drop the size operand too)\n",
                  "but that is not enough: the converted operation is invalid, because 'emitc.variable' op result #0 must be")

    def test_a_variant_must_pass_the_verifier(self) -> None:
        body = """%r = scf.parallel (%i) = (%n) to (%end) step (%n) init(%x) -> f32 {
            scf.reduce(%x : f32) {
            ^bb0(%a: f32, %b: f32):
              %c = arith.minimumf %a, %b : f32
              scf.reduce.return %c : f32
            } }"""
        lines = self.added_lines("--convert-scf-to-openmp", function("%n: index, %end: index, %x: f32", body))
        self.assertRegex(lines[-1], r"^it would convert with another operation in its body: 'arith\.(add|mul)f', not 'arith.minimumf'$")

    def test_a_type_in_a_signature(self) -> None:
        self.says(TO_SPIRV, kernel("%x: f32, %t: tensor<?xf32>", ""), "no conversion for 'tensor<?xf32>' (argument 1)")

    def test_what_a_spirv_target_lacks(self) -> None:
        body = "%r = gpu.subgroup_reduce add %x : (i32) -> i32"
        self.says(TO_SPIRV, kernel("%x: i32", body, "v1.0, [Shader, GroupNonUniformArithmetic]"), "needs SPIR-V v1.3, but the target has v1.0")
        self.says(TO_SPIRV, kernel("%x: i32", body, "v1.3, [Shader]"), "needs the capability GroupNonUniformArithmetic, which", never="SPIR-V v")

    def test_both_sides_of_a_materialization(self) -> None:
        self.says("--convert-memref-to-emitc", function("", '%m = memref.alloca() : memref<2xi8>\n"x.use"(%m) : (memref<2xi8>) -> ()'),
                  "ConvertAlloca replaced result 0 of 'memref.alloca', of type 'memref<2xi8>', with a value of type "
                  "'!emitc.array<2xi8>', but its user 'x.use' was not converted")
        self.says("--convert-memref-to-emitc", function("%m: memref<2xi8>, %i: index", "%r = memref.load %m[%i] : memref<2xi8>"),
                  "ConvertLoad needs operand 0 of 'memref.load' as '!emitc.array<2xi8>', but it is 'memref<2xi8>', "
                  "an argument of 'func.func', and that operation was not converted")

    def test_a_missing_pass_whose_dialect_is_not_loaded(self) -> None:
        self.says(TO_SPIRV, kernel("%m: memref<8xf32>, %x: f32", "affine.for %i = 0 to 8 { affine.store %x, %m[%i] : memref<8xf32> }"),
                  "run --lower-affine first: the conversion then succeeds in @k")

    def test_a_failure_in_another_function_does_not_hide_the_missing_pass(self) -> None:
        source = (function("", "%m = memref.alloc() : memref<2xi8>") +
                  function("%m: memref<2xi8>", "memref.copy %m, %m : memref<2xi8> to memref<2xi8>", "g"))
        self.says("--convert-memref-to-emitc", source, "run --promote-buffers-to-stack first: the conversion then succeeds in @f")

    def test_a_failure_in_the_same_function_does_not_hide_the_missing_pass(self) -> None:
        body = "%m = memref.alloc() : memref<2xi8>\nmemref.copy %m, %m : memref<2xi8> to memref<2xi8>"
        self.says("--convert-memref-to-emitc", function("", body),
                  "run --promote-buffers-to-stack first: that fixes this error, but 'memref.copy' (from line 3) will also fail in @f")

    def test_success_is_not_promised_if_another_operation_becomes_invalid(self) -> None:
        body = "%m = arith.maxsi %i, %j : i32\n%s = arith.addf %x, %x : bf16"
        self.says("--convert-arith-to-emitc", function("%i: i32, %j: i32, %x: bf16", body),
                  "run --arith-expand first: that fixes this error, but 'emitc.add' (from line 3) will also fail in @f")

    def test_a_pass_that_fixes_only_the_other_failure_is_not_suggested(self) -> None:
        body = "%t = math.tan %x : f32\n%r = arith.ceildivsi %a, %a : i32"
        self.says(TO_SPIRV, kernel("%x: f32, %a: i32", body), "found no small change", never="--arith-expand")

    def test_two_failures_that_need_a_pass_each(self) -> None:
        body = "%r = arith.ceildivsi %a, %a : i32\n%s = affine.apply affine_map<(d) -> (d + 3)>(%i)"
        self.says(TO_SPIRV, kernel("%a: i32, %i: index", body), "run --arith-expand --lower-affine first: the conversion then succeeds in @k")

    def test_a_missing_pass_that_must_be_nested(self) -> None:
        body = "%r = tosa.matmul %t, %t : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>"
        self.says(TO_LINALG, function("%t: tensor<1x2x2xf32>", body),
                  "run func.func(tosa-to-linalg-named) in your --pass-pipeline first")

    def test_a_missing_pass_that_must_not_be_nested(self) -> None:
        body = "bufferization.dealloc (%m, %n : memref<2xf32>, memref<2xf32>) if (%c, %c)"
        self.says("--pass-pipeline=builtin.module(func.func(bufferization-lower-deallocations))", function("%m: memref<2xf32>, %n: memref<2xf32>, %c: i1", body),
                  "run --convert-bufferization-to-memref on the whole module first")

    def test_a_pass_whose_result_converts_to_invalid_ir_is_not_suggested(self) -> None:
        def maximum(kind: str) -> str:
            return function(f"%x: {kind}, %y: {kind}", f"%r = arith.maximumf %x, %y : {kind}")
        self.says("--convert-arith-to-emitc", maximum("f32"), "run --arith-expand first")
        self.says("--convert-arith-to-emitc", maximum("f16"), "no pattern", never="--arith-expand")

    def test_no_pass_is_suggested_for_removing_dead_code_or_for_another_backend(self) -> None:
        body = "%r = memref.dim %m, %i : memref<?x?xf32>"
        self.check("--convert-memref-to-emitc", function("%m: memref<?x?xf32>, %i: index", body), """
            in pass --convert-memref-to-emitc
            'memref.dim' is marked illegal, and this pass has no pattern for it
            found no small change, and no pass to run first, that would fix this""")

    def test_leftovers(self) -> None:
        loops = function("%m: memref<8xindex>", "affine.for %i = 0 to 8 { memref.store %i, %m[%i] : memref<8xindex> }\n" * 2)
        self.check("--convert-to-llvm", loops, "")
        text = "\n".join(self.added_lines("--convert-to-llvm --verify-diagnostics", loops, DIAG_MLIR_LEFTOVERS="1"))
        self.assertEqual(text.count("was left by"), 1)
        self.assertIn("'affine.for' was left by --convert-to-llvm", text)
        self.assertIn("run --lower-affine --convert-scf-to-cf first", text)

    def test_a_pass_that_only_renames_a_leftover_is_not_suggested(self) -> None:
        body = """%f = linalg.add ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
            %e = tensor.extract %f[%i] : tensor<4xf32>
            "x.use"(%e) : (f32) -> ()"""
        self.says("--convert-tensor-to-spirv", function("%t: tensor<4xf32>, %i: index", body),
                  "'linalg.add' was left by", never="--linalg-generalize-named-ops", DIAG_MLIR_LEFTOVERS="1")

    def test_a_fold_that_never_settles(self) -> None:
        (self.folder / "in.mlir").write_text('%c0 = arith.constant 0 : i32\n%0 = arith.addi %c0, %0 : i32\n"x.use"(%0) : (i32) -> ()')
        with subprocess.Popen([WHY, "--allow-unregistered-dialect", "--canonicalize", "in.mlir"], cwd=self.folder,
                              stderr=subprocess.PIPE, text=True) as tool:
            assert tool.stderr
            try:
                self.assertIn("in.mlir:2:6: warning: the greedy driver is stuck in a loop", tool.stderr.readline())
                self.assertIn("the fold of 'arith.addi' keeps applying", next(line for line in tool.stderr if "fold" in line))
            finally:
                tool.kill()

    def test_a_driver_that_stops_at_its_limit_is_silent(self) -> None:
        body = '%c = arith.constant 1 : i32\n%a = arith.addi %x, %c : i32\n%b = arith.addi %a, %c : i32\n"x.use"(%b) : (i32) -> ()'
        self.check("--canonicalize=max-iterations=1", function("%x: i32", body), "")


if __name__ == "__main__":
    if "version 19." not in subprocess.check_output([PLAIN, "--version"], text=True):
        print("Skipped: the expected text is for MLIR 19")
    else:
        unittest.main()
