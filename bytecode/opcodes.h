/* The instruction set (JVMS 6.5), said once for the decoder, the verifier, the assembler and the VM.
 *
 * A stack effect has one letter for each slot, deepest first:
 *   I F A      an int, a float, a reference
 *   J- D-      a long, a double
 *   i j f d    an array of those; likewise a, b (bytes or booleans), c and s
 *   [          any array
 *   0 1 2 3    any slot, named so that a shuffle can say where it goes */
#ifndef BYTECODE_OPCODES_H
#define BYTECODE_OPCODES_H

#include <stddef.h>
#include <stdint.h>

enum {
    BC_BRANCHES = 1 << 0,  /* has a target */
    BC_ENDS = 1 << 1,      /* never falls through */
    BC_RETURNS = 1 << 2,   /* leaves the method normally */
    BC_THROWS = 1 << 3,    /* may throw, and so may collect */
    BC_ALLOCATES = 1 << 4, /* pushes a new object */
    BC_CALLS = 1 << 5,     /* runs a method */
    BC_LOADS = 1 << 6,     /* pushes a local */
    BC_STORES = 1 << 7,    /* pops into a local */
    BC_SHUFFLES = 1 << 8,  /* only rearranges the stack */
    BC_TYPED = 1 << 9,     /* its operand adds to the stack effect: see bc_flow_effect */
};

/* What follows the opcode, and the instruction's length in bytes (0 where that varies). From CLASS on, the
 * operands start with a constant's index. */
// clang-format off
#define BC_FORMATS(X)                                                                          \
    X(NONE, 1)   X(BYTE, 2)       X(SHORT, 3)     X(LOCAL, 2)     X(INCREMENT, 3)  X(WIDE, 0)  \
    X(BRANCH, 3) X(FAR_BRANCH, 5) X(TABLE, 0)     X(LOOKUP, 0)    X(ARRAY_TYPE, 2)             \
    X(CLASS, 3)  X(DIMENSIONS, 4) X(CONSTANT, 3)  X(SMALL_CONSTANT, 2)                         \
    X(FIELD, 3)  X(METHOD, 3)     X(INTERFACE, 5) X(CALL_SITE, 5)

/*    name             code  format          pops    pushes    traits */
#define BC_OPCODES(X)                                                                               \
    X(nop,             0x00, NONE,           "",     "",       0)                                   \
    X(aconst_null,     0x01, NONE,           "",     "A",      0)                                   \
    X(lconst_0,        0x09, NONE,           "",     "J-",     0)                                   \
    X(lconst_1,        0x0a, NONE,           "",     "J-",     0)                                   \
    X(fconst_0,        0x0b, NONE,           "",     "F",      0)                                   \
    X(fconst_1,        0x0c, NONE,           "",     "F",      0)                                   \
    X(fconst_2,        0x0d, NONE,           "",     "F",      0)                                   \
    X(dconst_0,        0x0e, NONE,           "",     "D-",     0)                                   \
    X(dconst_1,        0x0f, NONE,           "",     "D-",     0)                                   \
    X(sipush,          0x11, SHORT,          "",     "I",      0)                                   \
    X(ldc,             0x12, SMALL_CONSTANT, "",     "",       BC_TYPED | BC_THROWS)                \
    X(ldc2_w,          0x14, CONSTANT,       "",     "",       BC_TYPED | BC_THROWS)                \
    X(iload,           0x15, LOCAL,          "",     "I",      BC_LOADS)                            \
    X(lload,           0x16, LOCAL,          "",     "J-",     BC_LOADS)                            \
    X(fload,           0x17, LOCAL,          "",     "F",      BC_LOADS)                            \
    X(dload,           0x18, LOCAL,          "",     "D-",     BC_LOADS)                            \
    X(aload,           0x19, LOCAL,          "",     "A",      BC_LOADS)                            \
    X(iaload,          0x2e, NONE,           "iI",   "I",      BC_THROWS)                           \
    X(laload,          0x2f, NONE,           "jI",   "J-",     BC_THROWS)                           \
    X(faload,          0x30, NONE,           "fI",   "F",      BC_THROWS)                           \
    X(daload,          0x31, NONE,           "dI",   "D-",     BC_THROWS)                           \
    X(aaload,          0x32, NONE,           "aI",   "A",      BC_THROWS)                           \
    X(baload,          0x33, NONE,           "bI",   "I",      BC_THROWS)                           \
    X(caload,          0x34, NONE,           "cI",   "I",      BC_THROWS)                           \
    X(saload,          0x35, NONE,           "sI",   "I",      BC_THROWS)                           \
    X(istore,          0x36, LOCAL,          "I",    "",       BC_STORES)                           \
    X(lstore,          0x37, LOCAL,          "J-",   "",       BC_STORES)                           \
    X(fstore,          0x38, LOCAL,          "F",    "",       BC_STORES)                           \
    X(dstore,          0x39, LOCAL,          "D-",   "",       BC_STORES)                           \
    X(astore,          0x3a, LOCAL,          "A",    "",       BC_STORES)                           \
    X(iastore,         0x4f, NONE,           "iII",  "",       BC_THROWS)                           \
    X(lastore,         0x50, NONE,           "jIJ-", "",       BC_THROWS)                           \
    X(fastore,         0x51, NONE,           "fIF",  "",       BC_THROWS)                           \
    X(dastore,         0x52, NONE,           "dID-", "",       BC_THROWS)                           \
    X(aastore,         0x53, NONE,           "aIA",  "",       BC_THROWS)                           \
    X(bastore,         0x54, NONE,           "bII",  "",       BC_THROWS)                           \
    X(castore,         0x55, NONE,           "cII",  "",       BC_THROWS)                           \
    X(sastore,         0x56, NONE,           "sII",  "",       BC_THROWS)                           \
    X(pop,             0x57, NONE,           "0",    "",       BC_SHUFFLES)                         \
    X(pop2,            0x58, NONE,           "01",   "",       BC_SHUFFLES)                         \
    X(dup,             0x59, NONE,           "0",    "00",     BC_SHUFFLES)                         \
    X(dup_x1,          0x5a, NONE,           "01",   "101",    BC_SHUFFLES)                         \
    X(dup_x2,          0x5b, NONE,           "012",  "2012",   BC_SHUFFLES)                         \
    X(dup2,            0x5c, NONE,           "01",   "0101",   BC_SHUFFLES)                         \
    X(dup2_x1,         0x5d, NONE,           "012",  "12012",  BC_SHUFFLES)                         \
    X(dup2_x2,         0x5e, NONE,           "0123", "230123", BC_SHUFFLES)                         \
    X(swap,            0x5f, NONE,           "01",   "10",     BC_SHUFFLES)                         \
    X(iadd,            0x60, NONE,           "II",   "I",      0)                                   \
    X(ladd,            0x61, NONE,           "J-J-", "J-",     0)                                   \
    X(fadd,            0x62, NONE,           "FF",   "F",      0)                                   \
    X(dadd,            0x63, NONE,           "D-D-", "D-",     0)                                   \
    X(isub,            0x64, NONE,           "II",   "I",      0)                                   \
    X(lsub,            0x65, NONE,           "J-J-", "J-",     0)                                   \
    X(fsub,            0x66, NONE,           "FF",   "F",      0)                                   \
    X(dsub,            0x67, NONE,           "D-D-", "D-",     0)                                   \
    X(imul,            0x68, NONE,           "II",   "I",      0)                                   \
    X(lmul,            0x69, NONE,           "J-J-", "J-",     0)                                   \
    X(fmul,            0x6a, NONE,           "FF",   "F",      0)                                   \
    X(dmul,            0x6b, NONE,           "D-D-", "D-",     0)                                   \
    X(idiv,            0x6c, NONE,           "II",   "I",      BC_THROWS)                           \
    X(ldiv,            0x6d, NONE,           "J-J-", "J-",     BC_THROWS)                           \
    X(fdiv,            0x6e, NONE,           "FF",   "F",      0)                                   \
    X(ddiv,            0x6f, NONE,           "D-D-", "D-",     0)                                   \
    X(irem,            0x70, NONE,           "II",   "I",      BC_THROWS)                           \
    X(lrem,            0x71, NONE,           "J-J-", "J-",     BC_THROWS)                           \
    X(frem,            0x72, NONE,           "FF",   "F",      0)                                   \
    X(drem,            0x73, NONE,           "D-D-", "D-",     0)                                   \
    X(ineg,            0x74, NONE,           "I",    "I",      0)                                   \
    X(lneg,            0x75, NONE,           "J-",   "J-",     0)                                   \
    X(fneg,            0x76, NONE,           "F",    "F",      0)                                   \
    X(dneg,            0x77, NONE,           "D-",   "D-",     0)                                   \
    X(ishl,            0x78, NONE,           "II",   "I",      0)                                   \
    X(lshl,            0x79, NONE,           "J-I",  "J-",     0)                                   \
    X(ishr,            0x7a, NONE,           "II",   "I",      0)                                   \
    X(lshr,            0x7b, NONE,           "J-I",  "J-",     0)                                   \
    X(iushr,           0x7c, NONE,           "II",   "I",      0)                                   \
    X(lushr,           0x7d, NONE,           "J-I",  "J-",     0)                                   \
    X(iand,            0x7e, NONE,           "II",   "I",      0)                                   \
    X(land,            0x7f, NONE,           "J-J-", "J-",     0)                                   \
    X(ior,             0x80, NONE,           "II",   "I",      0)                                   \
    X(lor,             0x81, NONE,           "J-J-", "J-",     0)                                   \
    X(ixor,            0x82, NONE,           "II",   "I",      0)                                   \
    X(lxor,            0x83, NONE,           "J-J-", "J-",     0)                                   \
    X(iinc,            0x84, INCREMENT,      "",     "",       0)                                   \
    X(i2l,             0x85, NONE,           "I",    "J-",     0)                                   \
    X(i2f,             0x86, NONE,           "I",    "F",      0)                                   \
    X(i2d,             0x87, NONE,           "I",    "D-",     0)                                   \
    X(l2i,             0x88, NONE,           "J-",   "I",      0)                                   \
    X(l2f,             0x89, NONE,           "J-",   "F",      0)                                   \
    X(l2d,             0x8a, NONE,           "J-",   "D-",     0)                                   \
    X(f2i,             0x8b, NONE,           "F",    "I",      0)                                   \
    X(f2l,             0x8c, NONE,           "F",    "J-",     0)                                   \
    X(f2d,             0x8d, NONE,           "F",    "D-",     0)                                   \
    X(d2i,             0x8e, NONE,           "D-",   "I",      0)                                   \
    X(d2l,             0x8f, NONE,           "D-",   "J-",     0)                                   \
    X(d2f,             0x90, NONE,           "D-",   "F",      0)                                   \
    X(i2b,             0x91, NONE,           "I",    "I",      0)                                   \
    X(i2c,             0x92, NONE,           "I",    "I",      0)                                   \
    X(i2s,             0x93, NONE,           "I",    "I",      0)                                   \
    X(lcmp,            0x94, NONE,           "J-J-", "I",      0)                                   \
    X(fcmpl,           0x95, NONE,           "FF",   "I",      0)                                   \
    X(fcmpg,           0x96, NONE,           "FF",   "I",      0)                                   \
    X(dcmpl,           0x97, NONE,           "D-D-", "I",      0)                                   \
    X(dcmpg,           0x98, NONE,           "D-D-", "I",      0)                                   \
    X(ifeq,            0x99, BRANCH,         "I",    "",       BC_BRANCHES)                         \
    X(ifne,            0x9a, BRANCH,         "I",    "",       BC_BRANCHES)                         \
    X(iflt,            0x9b, BRANCH,         "I",    "",       BC_BRANCHES)                         \
    X(ifge,            0x9c, BRANCH,         "I",    "",       BC_BRANCHES)                         \
    X(ifgt,            0x9d, BRANCH,         "I",    "",       BC_BRANCHES)                         \
    X(ifle,            0x9e, BRANCH,         "I",    "",       BC_BRANCHES)                         \
    X(if_icmpeq,       0x9f, BRANCH,         "II",   "",       BC_BRANCHES)                         \
    X(if_icmpne,       0xa0, BRANCH,         "II",   "",       BC_BRANCHES)                         \
    X(if_icmplt,       0xa1, BRANCH,         "II",   "",       BC_BRANCHES)                         \
    X(if_icmpge,       0xa2, BRANCH,         "II",   "",       BC_BRANCHES)                         \
    X(if_icmpgt,       0xa3, BRANCH,         "II",   "",       BC_BRANCHES)                         \
    X(if_icmple,       0xa4, BRANCH,         "II",   "",       BC_BRANCHES)                         \
    X(if_acmpeq,       0xa5, BRANCH,         "AA",   "",       BC_BRANCHES)                         \
    X(if_acmpne,       0xa6, BRANCH,         "AA",   "",       BC_BRANCHES)                         \
    X(goto,            0xa7, BRANCH,         "",     "",       BC_BRANCHES | BC_ENDS)               \
    X(jsr,             0xa8, BRANCH,         "",     "A",      BC_BRANCHES)                         \
    X(ret,             0xa9, LOCAL,          "",     "",       BC_ENDS)                             \
    X(tableswitch,     0xaa, TABLE,          "I",    "",       BC_BRANCHES | BC_ENDS)               \
    X(lookupswitch,    0xab, LOOKUP,         "I",    "",       BC_BRANCHES | BC_ENDS)               \
    X(ireturn,         0xac, NONE,           "I",    "",       BC_ENDS | BC_RETURNS)                \
    X(lreturn,         0xad, NONE,           "J-",   "",       BC_ENDS | BC_RETURNS)                \
    X(freturn,         0xae, NONE,           "F",    "",       BC_ENDS | BC_RETURNS)                \
    X(dreturn,         0xaf, NONE,           "D-",   "",       BC_ENDS | BC_RETURNS)                \
    X(areturn,         0xb0, NONE,           "A",    "",       BC_ENDS | BC_RETURNS)                \
    X(return,          0xb1, NONE,           "",     "",       BC_ENDS | BC_RETURNS)                \
    X(getstatic,       0xb2, FIELD,          "",     "",       BC_TYPED | BC_THROWS)                \
    X(putstatic,       0xb3, FIELD,          "",     "",       BC_TYPED | BC_THROWS)                \
    X(getfield,        0xb4, FIELD,          "A",    "",       BC_TYPED | BC_THROWS)                \
    X(putfield,        0xb5, FIELD,          "A",    "",       BC_TYPED | BC_THROWS)                \
    X(invokevirtual,   0xb6, METHOD,         "A",    "",       BC_TYPED | BC_THROWS | BC_CALLS)     \
    X(invokespecial,   0xb7, METHOD,         "A",    "",       BC_TYPED | BC_THROWS | BC_CALLS)     \
    X(invokestatic,    0xb8, METHOD,         "",     "",       BC_TYPED | BC_THROWS | BC_CALLS)     \
    X(invokeinterface, 0xb9, INTERFACE,      "A",    "",       BC_TYPED | BC_THROWS | BC_CALLS)     \
    X(invokedynamic,   0xba, CALL_SITE,      "",     "",       BC_TYPED | BC_THROWS | BC_CALLS)     \
    X(new,             0xbb, CLASS,          "",     "A",      BC_THROWS | BC_ALLOCATES)            \
    X(newarray,        0xbc, ARRAY_TYPE,     "I",    "A",      BC_THROWS | BC_ALLOCATES)            \
    X(anewarray,       0xbd, CLASS,          "I",    "A",      BC_THROWS | BC_ALLOCATES)            \
    X(arraylength,     0xbe, NONE,           "[",    "I",      BC_THROWS)                           \
    X(athrow,          0xbf, NONE,           "A",    "",       BC_THROWS | BC_ENDS)                 \
    X(checkcast,       0xc0, CLASS,          "A",    "A",      BC_THROWS)                           \
    X(instanceof,      0xc1, CLASS,          "A",    "I",      BC_THROWS)                           \
    X(monitorenter,    0xc2, NONE,           "A",    "",       BC_THROWS)                           \
    X(monitorexit,     0xc3, NONE,           "A",    "",       BC_THROWS)                           \
    X(multianewarray,  0xc5, DIMENSIONS,     "",     "A",      BC_TYPED | BC_THROWS | BC_ALLOCATES) \
    X(ifnull,          0xc6, BRANCH,         "A",    "",       BC_BRANCHES)                         \
    X(ifnonnull,       0xc7, BRANCH,         "A",    "",       BC_BRANCHES)

/* Other encodings of the instructions above, which decoding folds away.
 *    name       code  format      means   implied operand */
#define BC_OPCODE_VARIANTS(X)                  \
    X(iconst_m1, 0x02, NONE,       sipush, -1) \
    X(iconst_0,  0x03, NONE,       sipush, 0)  \
    X(iconst_1,  0x04, NONE,       sipush, 1)  \
    X(iconst_2,  0x05, NONE,       sipush, 2)  \
    X(iconst_3,  0x06, NONE,       sipush, 3)  \
    X(iconst_4,  0x07, NONE,       sipush, 4)  \
    X(iconst_5,  0x08, NONE,       sipush, 5)  \
    X(bipush,    0x10, BYTE,       sipush, 0)  \
    X(ldc_w,     0x13, CONSTANT,   ldc,    0)  \
    X(iload_0,   0x1a, NONE,       iload,  0)  \
    X(iload_1,   0x1b, NONE,       iload,  1)  \
    X(iload_2,   0x1c, NONE,       iload,  2)  \
    X(iload_3,   0x1d, NONE,       iload,  3)  \
    X(lload_0,   0x1e, NONE,       lload,  0)  \
    X(lload_1,   0x1f, NONE,       lload,  1)  \
    X(lload_2,   0x20, NONE,       lload,  2)  \
    X(lload_3,   0x21, NONE,       lload,  3)  \
    X(fload_0,   0x22, NONE,       fload,  0)  \
    X(fload_1,   0x23, NONE,       fload,  1)  \
    X(fload_2,   0x24, NONE,       fload,  2)  \
    X(fload_3,   0x25, NONE,       fload,  3)  \
    X(dload_0,   0x26, NONE,       dload,  0)  \
    X(dload_1,   0x27, NONE,       dload,  1)  \
    X(dload_2,   0x28, NONE,       dload,  2)  \
    X(dload_3,   0x29, NONE,       dload,  3)  \
    X(aload_0,   0x2a, NONE,       aload,  0)  \
    X(aload_1,   0x2b, NONE,       aload,  1)  \
    X(aload_2,   0x2c, NONE,       aload,  2)  \
    X(aload_3,   0x2d, NONE,       aload,  3)  \
    X(istore_0,  0x3b, NONE,       istore, 0)  \
    X(istore_1,  0x3c, NONE,       istore, 1)  \
    X(istore_2,  0x3d, NONE,       istore, 2)  \
    X(istore_3,  0x3e, NONE,       istore, 3)  \
    X(lstore_0,  0x3f, NONE,       lstore, 0)  \
    X(lstore_1,  0x40, NONE,       lstore, 1)  \
    X(lstore_2,  0x41, NONE,       lstore, 2)  \
    X(lstore_3,  0x42, NONE,       lstore, 3)  \
    X(fstore_0,  0x43, NONE,       fstore, 0)  \
    X(fstore_1,  0x44, NONE,       fstore, 1)  \
    X(fstore_2,  0x45, NONE,       fstore, 2)  \
    X(fstore_3,  0x46, NONE,       fstore, 3)  \
    X(dstore_0,  0x47, NONE,       dstore, 0)  \
    X(dstore_1,  0x48, NONE,       dstore, 1)  \
    X(dstore_2,  0x49, NONE,       dstore, 2)  \
    X(dstore_3,  0x4a, NONE,       dstore, 3)  \
    X(astore_0,  0x4b, NONE,       astore, 0)  \
    X(astore_1,  0x4c, NONE,       astore, 1)  \
    X(astore_2,  0x4d, NONE,       astore, 2)  \
    X(astore_3,  0x4e, NONE,       astore, 3)  \
    X(wide,      0xc4, WIDE,       nop,    0)  \
    X(goto_w,    0xc8, FAR_BRANCH, goto,   0)  \
    X(jsr_w,     0xc9, FAR_BRANCH, jsr,    0)
// clang-format on

#define BC_AS_OPCODE(name, code, ...) BC_OP_##name = (code),
typedef enum { BC_OPCODES(BC_AS_OPCODE) BC_OPCODE_VARIANTS(BC_AS_OPCODE) } bc_opcode;
#define BC_AS_FORMAT(name, bytes) BC_FORMAT_##name,
typedef enum { BC_FORMATS(BC_AS_FORMAT) } bc_format;

/* A variant has no effect or traits of its own: look them up under `means`. */
typedef struct {
    const char *name; /* NULL for a byte that is no opcode */
    char pops[5], pushes[7];
    uint8_t pop_count, push_count;
    uint8_t format, length;
    uint8_t means;
    int8_t implied;
    uint16_t traits;
} bc_opcode_info;

extern const bc_opcode_info bc_opcode_table[256];

/* The opcode with this mnemonic, or -1. */
int bc_opcode_named(const char *name, size_t length);

/* newarray's operand runs from 4 to 11; these are the elements' descriptors. */
#define BC_ARRAY_TYPES "ZCFDBSIJ"
enum { BC_FIRST_ARRAY_TYPE = 4, BC_LAST_ARRAY_TYPE = 11 };

#endif
