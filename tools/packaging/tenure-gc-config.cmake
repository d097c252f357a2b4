# find_package(tenure-gc) gives the target tenure::gc.
include(CMakeFindDependencyMacro)
find_dependency(Threads)

if(NOT TARGET tenure::gc)
  get_filename_component(tenure_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
  add_library(tenure::gc STATIC IMPORTED)
  set_target_properties(tenure::gc PROPERTIES
    IMPORTED_LOCATION "${tenure_prefix}/lib/libtenure-gc.a"
    INTERFACE_INCLUDE_DIRECTORIES "${tenure_prefix}/include"
    INTERFACE_LINK_LIBRARIES Threads::Threads)
  unset(tenure_prefix)
endif()
