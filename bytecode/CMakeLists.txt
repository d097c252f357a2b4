add_library(tenure-bytecode STATIC
  arena.c classfile.c flow.c frames.c guard.c opcodes.c parse.c subroutines.c)
target_include_directories(tenure-bytecode PUBLIC ${PROJECT_SOURCE_DIR})
set_target_properties(tenure-bytecode PROPERTIES C_VISIBILITY_PRESET hidden)
