; Method handles, dynamic constants and call sites. CallEach calls each public method.
.bytecode 61
.class public Constants
.field static calls I
.field value J
.bootstrap Count invokestatic Constants/count(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)I
.bootstrap Null invokestatic java/lang/invoke/ConstantBootstraps/nullConstant(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;
.bootstrap List invokestatic Constants/list(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object; 1 2L 3.0F 4.0 "five" class [I methodtype (J)V dynamic none Ljava/lang/String; Null
.bootstrap Max invokestatic java/lang/invoke/ConstantBootstraps/getStaticFinal(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;
.bootstrap Cycle invokestatic Constants/list(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object; dynamic self Ljava/lang/Object; Cycle
.bootstrap Site invokestatic Constants/site(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;)Ljava/lang/invoke/CallSite; methodhandle invokestatic java/lang/Math/max(JJ)J
.bootstrap Missing invokestatic Constants/missing()V

.method <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.method static count(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)I
    getstatic Constants/calls I
    iconst_1
    iadd
    dup
    putstatic Constants/calls I
    ireturn
.end method

.method static varargs list(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;
    aload_3
    invokestatic java/util/Arrays/asList([Ljava/lang/Object;)Ljava/util/List;
    areturn
.end method

.method static site(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;)Ljava/lang/invoke/CallSite;
    new java/lang/invoke/ConstantCallSite
    dup
    aload_3
    invokespecial java/lang/invoke/ConstantCallSite/<init>(Ljava/lang/invoke/MethodHandle;)V
    areturn
.end method

.method public static methodType()Ljava/lang/Object;
    ldc methodtype (I[JLjava/lang/String;)V
    areturn
.end method

.method public static fieldHandles()J
    ldc methodhandle newinvokespecial Constants/<init>()V
    invokevirtual java/lang/invoke/MethodHandle/invokeExact()LConstants;
    astore_0
    ldc methodhandle putfield Constants/value J
    aload_0
    ldc2_w -9
    invokevirtual java/lang/invoke/MethodHandle/invokeExact(LConstants;J)V
    ldc methodhandle getfield Constants/value J
    aload_0
    invokevirtual java/lang/invoke/MethodHandle/invokeExact(LConstants;)J
    lreturn
.end method

.method public static interfaceHandles()I
    ldc methodhandle invokeinterface java/util/List/size()I
    ldc methodhandle invokestatic interface java/util/List/of()Ljava/util/List;
    invokevirtual java/lang/invoke/MethodHandle/invokeExact()Ljava/util/List;
    invokevirtual java/lang/invoke/MethodHandle/invokeExact(Ljava/util/List;)I
    ireturn
.end method

.method public static handleOfAMissingMethod()Ljava/lang/Object;
    ldc methodhandle invokevirtual java/lang/String/missing()V
    areturn
.end method

.method public static handleOfAPrivateField()Ljava/lang/Object;
    ldc methodhandle getfield java/lang/String/value [B
    areturn
.end method

.method public static resolvedOnce()I
    ldc dynamic a I Count
    ldc dynamic a I Count
    iadd
    bipush 10
    imul
    ldc dynamic b I Count
    iadd
    ireturn
.end method

.method public static nullConstant()Ljava/lang/Object;
    ldc dynamic none Ljava/lang/String; Null
    areturn
.end method

.method public static longConstant()J
    ldc2_w dynamic MAX_VALUE J Max
    lreturn
.end method

.method public static byteConstant()I
    ldc dynamic MIN_VALUE B Max
    ireturn
.end method

.method public static everyKindOfArgument()Ljava/lang/Object;
    ldc dynamic all Ljava/util/List; List
    areturn
.end method

.method public static constantOfTheWrongType()Ljava/lang/Object;
    ldc dynamic all Ljava/lang/String; List
    areturn
.end method

.method public static constantThatNeedsItself()Ljava/lang/Object;
    ldc dynamic self Ljava/lang/Object; Cycle
    areturn
.end method

.method public static callSite()J
    ldc2_w 3
    ldc2_w 8
    invokedynamic any(JJ)J Site
    lreturn
.end method

.method public static callSiteOfTheWrongType()V
    invokedynamic any()V Site
    return
.end method

.method public static missingBootstrapMethod()V
    invokedynamic any()V Missing
    return
.end method

.method public static unusualNaN()I
    ldc floatbits 0x7fc01234
    invokestatic java/lang/Float/floatToRawIntBits(F)I
    ireturn
.end method
