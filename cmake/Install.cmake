# The installed tree, and the .deb. It is relocatable: the tool finds lib/ and share/ beside its bin/.
include(CMakePackageConfigHelpers)

install(TARGETS opgauge DESTINATION bin)
foreach(library aclnn_cpu aclnn_cuda)
  if(TARGET ${library})
    # Optional, since scripts/build.sh builds only the libraries that are asked for.
    install(FILES $<TARGET_FILE:${library}> DESTINATION lib OPTIONAL)
  endif()
endforeach()

# In a folder of their own, where they cannot shadow the vendor's headers of the same names.
install(DIRECTORY kernels/include/ DESTINATION include/opgauge)
# The build embeds the operators' definitions, so an installed copy would only mislead.
install(DIRECTORY configs DESTINATION share/opgauge PATTERN operators EXCLUDE)
install(DIRECTORY docs examples DESTINATION share/doc/opgauge)
install(FILES README.md README.zh-CN.md CHANGELOG.md DESTINATION share/doc/opgauge)
install(PROGRAMS scripts/slurm/job.sh scripts/slurm/submit.sh DESTINATION share/opgauge/slurm)
install(FILES cmake/opgauge.bash DESTINATION share/bash-completion/completions RENAME opgauge)

write_basic_package_version_file(opgaugeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/opgaugeConfig.cmake ${PROJECT_BINARY_DIR}/opgaugeConfigVersion.cmake
        DESTINATION lib/cmake/opgauge)
configure_file(cmake/opgauge.pc.in opgauge.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/opgauge.pc DESTINATION lib/pkgconfig)

# The build folder has the same layout, so the manual's commands work there too.
function(link_into_build source place)
  get_filename_component(folder ${PROJECT_BINARY_DIR}/${place} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${source} ${PROJECT_BINARY_DIR}/${place} SYMBOLIC)
endfunction()
link_into_build(configs share/opgauge/configs)
link_into_build(examples share/doc/opgauge/examples)
link_into_build(kernels/include include/opgauge)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Checks and times operators behind the aclnn C interface")
set(CPACK_PACKAGE_CONTACT "The opgauge project" CACHE STRING "The .deb's maintainer")

set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
