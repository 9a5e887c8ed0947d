add_test_library(fake_runtime runtime.cpp executor_cache.cpp memory.cpp)
target_compile_definitions(fake_runtime PRIVATE PLANTED_LIBRARY="$<TARGET_FILE:planted>")
add_test_library(fake_nnopbase nnopbase.cpp)

# add_fake_operators(NAME ENTRY_POINTS [SONAME name] [LINKS target...])
# A library finds those that it links to by their sonames, on the library path.
function(add_fake_operators name entry_points)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" SONAME LINKS)
  add_test_library(${name} opapi.cpp)
  target_compile_definitions(${name} PRIVATE ENTRY_POINTS=${entry_points})
  if(arg_SONAME)
    target_link_options(${name} PRIVATE LINKER:-soname,${arg_SONAME})
  endif()
  foreach(linked ${arg_LINKS})
    target_link_libraries(${name} PRIVATE -Wl,--no-as-needed $<TARGET_FILE:${linked}>)
    add_dependencies(${name} ${linked})
  endforeach()
endfunction()

add_fake_operators(fake_opapi ALL_ENTRY_POINTS SONAME libopapi_math.so)
add_fake_operators(fake_custom SINC_ENTRY_POINTS LINKS fake_opapi)
# A package of two files.
add_fake_operators(fake_custom_part SINC_ENTRY_POINTS SONAME libcust_part.so)
add_fake_operators(fake_custom_lerps LERPS_ENTRY_POINTS LINKS fake_custom_part fake_opapi)

opgauge_add_test(fake_cann_test SOURCES calls_test.cpp runtime.cpp executor_cache.cpp memory.cpp nnopbase.cpp opapi.cpp
  LIBRARIES aclnn_headers)
target_compile_definitions(fake_cann_test PRIVATE
  PLANTED_LIBRARY="$<TARGET_FILE:planted>" ENTRY_POINTS=SINC_ENTRY_POINTS)
# entry_points.h and the operators' own headers cannot be in one unit.
set_target_properties(fake_cann_test PROPERTIES UNITY_BUILD OFF)
add_dependencies(fake_cann_test planted)
