# Users' libraries that link to ours, each with one way of naming its Sinc.
foreach(kind honest gathering mangled scoped hidden misspelt misspelt_mangled half_mangled
             wrong_first_ending wrong_second_ending first_phase_only other_operators)
  add_test_library(supplier_${kind} supplier.cpp)
  string(TOUPPER ${kind} macro)
  target_compile_definitions(supplier_${kind} PRIVATE ${macro})
  target_link_libraries(supplier_${kind} PRIVATE aclnn_cpu)
  target_link_options(supplier_${kind} PRIVATE LINKER:--no-as-needed)
  opgauge_skip_sanitizers(supplier_${kind})
endforeach()

# For a library that has no other Sinc to fall back on.
add_test_library(supplier_alone supplier.cpp)
target_compile_definitions(supplier_alone PRIVATE MANGLED)
opgauge_skip_sanitizers(supplier_alone)
