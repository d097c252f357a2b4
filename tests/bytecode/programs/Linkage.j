; References that cannot be resolved, or not from here. CallEach calls each public method.
.class public Linkage
.super other/Middle
.implements java/lang/Runnable
.implements java/lang/AutoCloseable

.method <init>()V
    aload_0
    invokespecial other/Middle/<init>()V
    return
.end method

.method close()V
    return
.end method

.method public static missingClass()V
    new Missing
    return
.end method

.method public static missingElementClass()V
    iconst_0
    anewarray [LMissing;
    return
.end method

.method public static castOfNullResolvesNothing()Ljava/lang/Object;
    aconst_null
    checkcast Missing
    areturn
.end method

.method public static caughtLinkageError()V
    .catch java/lang/NoSuchFieldError from Start to Handler using Handler
Start:
    getstatic other/Base/missing I
    return
Handler:
    return
.end method

.method public static missingField()I
    getstatic other/Base/missing I
    ireturn
.end method

.method public static fieldOfAnotherType()J
    getstatic other/Base/fixed J
    lreturn
.end method

.method public static missingMethod()V
    invokestatic other/Base/missing()V
    return
.end method

.method public static inheritedConstructor()V
    new java/io/File
    invokespecial java/io/File/<init>()V
    return
.end method

.method public static resolutionPrecedesTheNullCheck()I
    aconst_null
    getfield other/Base/missing I
    ireturn
.end method

.method public static privateField()I
    getstatic other/Base/secret I
    ireturn
.end method

.method public static protectedField()I
    getstatic other/Base/family I
    ireturn
.end method

.method public static packageMethod()V
    invokestatic other/Base/neighbours()V
    return
.end method

.method public static packageClass()Ljava/lang/Object;
    ldc class other/Hidden
    areturn
.end method

.method public static packageElementClass()Ljava/lang/Object;
    iconst_0
    anewarray [Lother/Hidden;
    areturn
.end method

.method public static unexportedClass()Ljava/lang/Object;
    ldc class jdk/internal/misc/Unsafe
    areturn
.end method

.method public static finalField()V
    iconst_2
    putstatic other/Base/fixed I
    return
.end method

.method public static instanceFieldAsStatic()I
    getstatic other/Base/own I
    ireturn
.end method

.method public static staticFieldOfAnInstance()I
    new Linkage
    dup
    invokespecial Linkage/<init>()V
    getfield other/Base/fixed I
    ireturn
.end method

.method public static instanceMethodAsStatic()I
    invokestatic other/Base/which()I
    ireturn
.end method

.method public static staticMethodOfAnInstance()V
    new Linkage
    dup
    invokespecial Linkage/<init>()V
    invokevirtual other/Base/shared()V
    return
.end method

.method public static interfaceAsClass()V
    new Linkage
    dup
    invokespecial Linkage/<init>()V
    invokevirtual java/lang/Runnable/run()V
    return
.end method

.method public static classAsInterface()I
    new Linkage
    dup
    invokespecial Linkage/<init>()V
    invokeinterface other/Base/which()I
    ireturn
.end method

.method public static receiverLacksTheInterface()V
    ldc ""
    invokeinterface java/lang/Runnable/run()V
    return
.end method

.method public static objectMethodThroughAnInterface()Z
    new Linkage
    dup
    invokespecial Linkage/<init>()V
    dup
    invokeinterface java/lang/Runnable/equals(Ljava/lang/Object;)Z
    ireturn
.end method

.method public static unwrittenMethod()V
    new Linkage
    dup
    invokespecial Linkage/<init>()V
    invokevirtual other/Base/unwritten()V
    return
.end method

.method public static unwrittenSuperMethod()V
    new Linkage
    dup
    invokespecial Linkage/<init>()V
    invokespecial other/Middle/unwritten()V
    return
.end method

.method public static unwrittenInterfaceMethod()V
    new Linkage
    dup
    invokespecial Linkage/<init>()V
    invokeinterface java/lang/Runnable/run()V
    return
.end method

.method public static implementationIsNotPublic()V
    new Linkage
    dup
    invokespecial Linkage/<init>()V
    invokeinterface java/lang/AutoCloseable/close()V
    return
.end method

.method public static unboundNative()V
    new Linkage
    dup
    invokespecial Linkage/<init>()V
    invokevirtual other/Base/unbound()V
    return
.end method

.method public static superCallCannotSkipALevel()I
    new Linkage
    dup
    invokespecial Linkage/<init>()V
    invokespecial other/Base/which()I
    ireturn
.end method

.method public static newAbstractClass()V
    new other/Base
    return
.end method

.method public static newInterface()V
    new java/lang/Runnable
    return
.end method

.method public static circularClass()Ljava/lang/Object;
    ldc class other/Circular
    areturn
.end method

.method public static subclassOfAFinalClass()Ljava/lang/Object;
    ldc class other/AfterFinal
    areturn
.end method

.method public static loadingDoesNotVerify()Ljava/lang/Object;
    ldc class other/Unverifiable
    areturn
.end method

.method public static callingDoes()V
    invokestatic other/Unverifiable/run()V
    return
.end method
