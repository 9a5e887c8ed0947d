# Defines opgauge::aclnn_cpu and opgauge::aclnn_cuda, for those of the two that are installed.
get_filename_component(opgauge_PREFIX ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
foreach(opgauge_library aclnn_cpu aclnn_cuda)
  if(EXISTS ${opgauge_PREFIX}/lib/lib${opgauge_library}.so AND NOT TARGET opgauge::${opgauge_library})
    add_library(opgauge::${opgauge_library} SHARED IMPORTED)
    set_target_properties(opgauge::${opgauge_library} PROPERTIES
      IMPORTED_LOCATION ${opgauge_PREFIX}/lib/lib${opgauge_library}.so
      INTERFACE_INCLUDE_DIRECTORIES ${opgauge_PREFIX}/include/opgauge)
  endif()
endforeach()
