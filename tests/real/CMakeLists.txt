set(job_list ${PROJECT_SOURCE_DIR}/tools/bench/jobs/jobs.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${job_list})

file(STRINGS ${job_list} jobs REGEX "^[a-z0-9-]+: ")
foreach(job IN LISTS jobs)
  string(REGEX REPLACE ":.*" "" name "${job}")
  tenure_script_test(real/${name} check ${name})
endforeach()
