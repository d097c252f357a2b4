file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(tenure-bytecode STATIC ${sources})
target_include_directories(tenure-bytecode PUBLIC ${PROJECT_SOURCE_DIR})
set_target_properties(tenure-bytecode PROPERTIES C_VISIBILITY_PRESET hidden)
