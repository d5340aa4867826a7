# Fetches the pinned @dataform/core, which the program embeds, into the toolchain folder.

set(dataform_core_version 3.0.62)
set(dataform_core_sha256 7047fc0839fc096debb525bce2506bab7bbee57ecb7013176867e2d0a2ced356)
set(dataform_core_folder ${CMAKE_PREFIX_PATH}/share/dataform-core-${dataform_core_version})

function(fetch_dataform_core)
  file(LOCK ${dataform_core_folder}.lock GUARD FUNCTION)
  if(EXISTS ${dataform_core_folder})
    return()
  endif()
  set(staging ${dataform_core_folder}.new)
  file(MAKE_DIRECTORY ${staging})
  execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_QUIET WORKING_DIRECTORY ${staging}
      COMMAND npm pack --loglevel=error @dataform/core@${dataform_core_version})
  set(archive ${staging}/dataform-core-${dataform_core_version}.tgz)
  file(SHA256 ${archive} sha256)
  if(NOT sha256 STREQUAL dataform_core_sha256)
    message(FATAL_ERROR "${archive} does not have the pinned checksum")
  endif()
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${staging})
  file(RENAME ${staging}/package ${dataform_core_folder})
  file(REMOVE_RECURSE ${staging})
endfunction()

fetch_dataform_core()
