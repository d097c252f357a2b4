; The original Jasmin's syntax, with its quirks. CallEach calls each public method.
.source Renamed.j
.class public Classic
.super java.lang.Object
.implements java.io.Serializable
.field static final whole J = 5
.field static final real F = 2
.field static final text Ljava/lang/String; = "a ; b : c = d"
.field static bridge I = 0x10

.method public <init>()V
    .limit stack 6
    .limit locals 400
    aload_0
    invokenonvirtual java.lang.Object.<init>()V
    return
.end method

.method public static fields()D
    .limit stack 6
    .limit locals 400
    getstatic Classic.whole J
    l2f
    getstatic Classic/real F
    fdiv
    getstatic Classic/bridge I
    i2f
    fadd
    f2d
    dreturn
.end method

.method public static numbersTakeTheirPlacesType()D
    .limit stack 6
    .limit locals 400
    ldc 0.1
    f2d
    ldc2_w 0.1F
    dadd
    ldc2_w 0xffffffff
    l2d
    dadd
    ldc 010
    i2d
    dadd
    ldc 0xffffffff
    i2d
    dadd
    ldc2_w -1.5e-3
    dadd
    ldc .5
    f2d
    dadd
    dreturn
.end method

.method public static specialNumbers()F
    .limit stack 6
    .limit locals 400
    ldc +FloatNaN
    ldc2_w -DoubleInfinity
    pop2
    pop
    ldc +FloatInfinity
    freturn
.end method

.method public static unsignedOperands()I
    .limit stack 6
    .limit locals 400
    bipush 200
    sipush 40000
    iadd
    int2short
    int2char
    ireturn
.end method

.method public static strings()Ljava/lang/Object;
    .limit stack 6
    .limit locals 400
    getstatic Classic/text Ljava/lang/String;
    ldc "\t\"\\\101\u00e9\000 é😀" ; a comment
    invokevirtual java/lang/String/concat(Ljava.lang.String;)Ljava.lang.String;
    areturn
.end method

.method public static classConstant()Ljava/lang/Object;
    .limit stack 6
    .limit locals 400
    ldc java/lang/String
    areturn
.end method

.method public static widening()I
    .limit stack 6
    .limit locals 400
    .set unused 1
    .var 300 is count I from Start to End
    .var 1 is other J
Start:
    iconst_1
    istore 300
    iinc 300 200
    jsr Sub
    wide
    iload 300
End:
    ireturn
Sub:
    astore 301
    ret_w 301
.end method

.method public static switches()I
    .limit stack 6
    .limit locals 400
    iconst_5
    lookupswitch
    -1 : Other
    5: Five
    default:Other
Five:
    iconst_1
    tableswitch 0 1
    Other
    One
    default : Other
One:
    iconst_1
    ireturn
Other:
    iconst_0
    ireturn
.end method

.method public static stackTrace()Ljava/lang/Object;
    .limit stack 3
    .limit vars 1
    .throws java.lang.Exception
    .catch all from Start to Handler using Handler
Start:
    .line 77
    aconst_null
    invokeinterface java/lang/Runnable/run()V 1
    aconst_null
Handler:
    invokevirtual java/lang/Throwable/getStackTrace()[Ljava/lang/StackTraceElement;
    iconst_0
    aaload
    areturn
.end method

.method public static arrays()Ljava/lang/Object;
    .limit stack 6
    .limit locals 400
    iconst_1
    iconst_2
    multianewarray [[I 2
    dup
    iconst_0
    iconst_3
    newarray int
    aastore
    invokestatic java/util/Arrays/deepToString([Ljava/lang/Object;)Ljava/lang/String;
    areturn
.end method
