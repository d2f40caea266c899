# What is installed. Nothing names the prefix, so the installed tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS diag_default diag_static diag_shared EXPORT diag
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/diag DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/libdiag)

# The library has no dependency to find, so the package is only its exported targets, and those of
# the MLIR library if that is installed too.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/diag)
install(EXPORT diag NAMESPACE diag:: FILE diagTargets.cmake DESTINATION ${package_folder})
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/diagConfig.cmake [[
include("${CMAKE_CURRENT_LIST_DIR}/diagTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/diagMlir.cmake" OPTIONAL)
]])
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/diagConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(diagConfigVersion.cmake
  VERSION ${diag_version} COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/diagConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH libdir_to_includedir
  ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(diag.pc.in diag.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/diag.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
