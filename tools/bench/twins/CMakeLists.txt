add_executable(tenure-twins twins.c)
target_link_libraries(tenure-twins PRIVATE tenure-gc)

pkg_check_modules(BOEHM QUIET IMPORTED_TARGET bdw-gc)
if(BOEHM_FOUND)
  add_executable(boehm-twins twins.c)
  target_compile_definitions(boehm-twins PRIVATE ON_BOEHM)
  target_link_libraries(boehm-twins PRIVATE PkgConfig::BOEHM)
endif()
