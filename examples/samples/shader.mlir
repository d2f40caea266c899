#target = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
#abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>
module attributes {gpu.container_module, spirv.target_env = #target} {
  gpu.module @shaders {
    gpu.func @step(%a: i32, %b: i32) kernel attributes {spirv.entry_point_abi = #abi} {
      %r = arith.ceildivsi %a, %b : i32
      gpu.return
    }
  }
}
