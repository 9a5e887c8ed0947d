# Fails unless LIBRARY exports exactly the functions that the headers under INCLUDE declare,
# and both phases of each operator that the optional file OPERATORS names.
execute_process(COMMAND ${NM} --dynamic --defined-only --format=just-symbols ${LIBRARY}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${symbols}")

file(GLOB_RECURSE headers ${INCLUDE}/*.h)
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "acl[A-Za-z0-9]+\\(" calls "${text}")
  string(REPLACE "(" "" names "${calls}")
  list(APPEND declared ${names})
endforeach()

if(OPERATORS)
  file(STRINGS ${OPERATORS} lines REGEX "^[^#]")
  string(REGEX MATCHALL "[A-Za-z0-9]+" operators "${lines}")
  foreach(operator IN LISTS operators)
    list(APPEND declared aclnn${operator} aclnn${operator}GetWorkspaceSize)
  endforeach()
endif()

set(missing ${declared})
list(REMOVE_ITEM missing ${exported})
set(extra ${exported})
list(REMOVE_ITEM extra ${declared})
if(missing OR extra OR NOT declared)
  message(FATAL_ERROR "Declared but not exported: ${missing}\nExported but not declared: ${extra}")
endif()
