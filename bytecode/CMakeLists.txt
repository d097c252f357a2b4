add_library(tenure-bytecode STATIC
  arena.c attributes.c classfile.c flow.c frames.c guard.c intern.c opcodes.c parse.c stackmap.c
  subroutines.c
  format/constants.c format/contents.c format/declarations.c format/names.c
  verify/declared.c verify/instructions.c verify/members.c verify/operands.c verify/state.c
  verify/types.c verify/verify.c)
target_include_directories(tenure-bytecode PUBLIC ${PROJECT_SOURCE_DIR})
set_target_properties(tenure-bytecode PROPERTIES C_VISIBILITY_PRESET hidden)
