; Names that look like syntax, numbers at the edges, and the rarer attributes, exactly as `tenure dis` prints them.
.bytecode 61.0
.class public final 0x100 "a b:c"
.super java/lang/Record
.implements "interface"
.no_source
.debug "SMAP\n\u0000\u00e9"
.inner "none" none none 0x0000
.enclosing "all" f ()V
.nest_member
.annotated LA; [ a [ [ ] B -1 C 65 ] b @ LB; [ ] c e LE; X d c V e s "\"" f J 1L g F 1.0F h D -0.0 i Z 1 ]
.attribute Unknown 0 255
.bootstrap B0 invokestatic interface I/b()V 1 1L 1.0F 1.0 "1" class "1" class "class" methodtype ()V dynamic "dynamic" J B1
.bootstrap B1 getstatic "(" "x y" I
.record

.component "static" I
    .signature "TT:;"

.field static "public" D = 4.94065645841247e-324
.field "5" Ljava/lang/String; = "\t\\;"
    .synthetic
    .type_annotated_invisibly 0x13 [ 3 0 ] LA; [ ]

.method static bridge varargs "a(b" "(L=;)V"
    .throws "-"
    .parameter none 0x8000
    .parameter_annotated [ LA; [ ] LB; [ ] ]
    .limit stack 20
    .limit locals 3
L0:
    .line 1
    .line 65535
    new "top"
    ldc_w 3.4028235e+38F
    ldc floatbits 0xffc00000
    ldc -FloatInfinity
    ldc2_w 0.30000000000000004
    ldc2_w doublebits 0x7ff0000000000001
    ldc2_w -9223372036854775808L
    wide iinc 1 1
    invokevirtual [[I/clone()Ljava/lang/Object;
    invokedynamic "0" ()V B0
L33:
    .stack locals "stack" long stack uninitialized L0 "null" null
    goto_w L33
    .stack chop 1
    lookupswitch
        -2147483648 : L0
        default : L33
L56:
    .catch "all" from L0 to L56 using L33
    .var 0 is "signature" "L=;" from L0 to L56
    .var 0 is x signature TT; from L0 to L33
    .code .type_annotated 0x40 [ L0 L33 1 ] [ ] LA; [ ]
    .code .attribute Unknown
.end method
