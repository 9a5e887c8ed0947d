# Settings shared by the whole project and by a build of kernels/ alone.
include_guard(GLOBAL)

option(OPGAUGE_WERROR "Treat compiler warnings as errors" OFF)
option(OPGAUGE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(OPGAUGE_PORTABLE "Link the C++ runtime in, so that the programs run on older hosts" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)

# Before glibc 2.34, threads and dlopen are in libraries of their own.
find_package(Threads REQUIRED)
link_libraries(Threads::Threads ${CMAKE_DL_LIBS})

# Fusing a multiply and an add is left to the code, so that results do not depend on the compiler.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-ffp-contract=off>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${OPGAUGE_WERROR}>>:-Werror>")

# On Arm, GCC notes each argument that GCC 9 passed in another way. No such call leaves our code.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-psabi>")

# `omp simd` is only a wish for scalar targets and complex types. Deprecations are left to GCC: Clang
# reports one inside libstdc++ 12's own stable_sort.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed;-Wno-deprecated-declarations>")
# Loops join conditions with & and |, because && and || would branch and not be vectorised.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-bitwise-instead-of-logical>")

if(OPGAUGE_SANITIZE)
  # Instrumented code builds several times faster with light optimisation.
  set(CMAKE_CXX_FLAGS_RELEASE "-Og -g1 -DNDEBUG")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# opgauge_make_portable(TARGET)
# Our C++ runtime stays hidden, so a driver or PyTorch in the same process gets the host's.
function(opgauge_make_portable target)
  if(OPGAUGE_PORTABLE)
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
  endif()
endfunction()

# opgauge_skip_sanitizers(TARGET)
# For test code that only drives the product, and is slow to instrument.
function(opgauge_skip_sanitizers target)
  if(OPGAUGE_SANITIZE)
    target_compile_options(${target} PRIVATE -fno-sanitize=all)
  endif()
endfunction()

# opgauge_compile_by_folder(TARGET)
# Most of a file's compile time goes into headers and their templates, so the files of a folder are
# compiled as one. Their private names must therefore differ.
option(OPGAUGE_UNITY "Compile the files of a folder together" ON)
function(opgauge_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${OPGAUGE_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_filename_component(path ${source} ABSOLUTE)
    get_filename_component(folder ${path} DIRECTORY)
    get_filename_component(name ${folder} NAME)
    # Clang's analyser follows an #include of a source file only from a file with this word in its name.
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP UnifiedSource_${name})
  endforeach()
endfunction()
