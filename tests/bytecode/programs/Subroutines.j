; jsr and ret, as old compilers wrote `finally` and beyond. CallEach calls each public method.
.bytecode 45.3
.class public Subroutines

.method public static twoCallers()I
    iconst_1
    istore_0
    jsr Triple
    iinc 0 1
    jsr_w Triple
    iload_0
    ireturn
Triple:
    astore 300
    iload_0
    iconst_3
    imul
    istore_0
    ret 300
.end method

.method public static argumentsOnTheStack()J
    ldc2_w 5
    jsr Square
    jsr Square
    lreturn
Square:
    astore_0
    dup2
    lmul
    ret 0
.end method

; Local 0 is a reference for one caller and an int for the other, while the subroutine collects.
.method public static localOfEitherType()I
    sipush 2000
    invokestatic java/lang/Integer/valueOf(I)Ljava/lang/Integer;
    astore_0
    jsr Collect
    aload_0
    invokevirtual java/lang/Integer/intValue()I
    istore_2
    ldc 0x7fff0001
    istore_0
    jsr Collect
    iload_0
    iload_2
    iadd
    ireturn
Collect:
    invokestatic java/lang/System/gc()V
    astore_1
    invokestatic java/lang/System/gc()V
    ret 1
.end method

.method public static finallyOnThrow()I
    .catch all from Try to Any using Any
    .catch java/lang/ArithmeticException from Try to Outer using Outer
    iconst_0
    istore_0
Try:
    iconst_1
    iload_0
    idiv
    istore_3
    jsr Finally
    iload_3
    ireturn
Any:
    astore_1
    jsr Finally
    aload_1
    athrow
Finally:
    astore_2
    iinc 0 7
    invokestatic java/lang/System/gc()V
    ret 2
Outer:
    pop
    iload_0
    ireturn
.end method

.method public static handlerInside()I
    .catch all from Try to Caught using Caught
    iconst_0
    istore_0
    jsr Sub
    jsr Sub
    iload_0
    ireturn
Sub:
    astore_1
Try:
    aconst_null
    athrow
Caught:
    pop
    iinc 0 1
    ret 1
.end method

.method public static continueFromFinally()I
    iconst_0
    istore_0
Again:
    iinc 0 1
    jsr Finally
    iload_0
    ireturn
Finally:
    astore_1
    iload_0
    iconst_5
    if_icmplt Again
    ret 1
.end method

.method public static nested()I
    iconst_0
    istore_0
    jsr Outer
    jsr Outer
    iload_0
    ireturn
Outer:
    astore_1
    jsr Inner
    iinc 0 100
    jsr Inner
    ret 1
Inner:
    astore_2
    iinc 0 1
    ret 2
.end method

.method public static leaveTwoAtOnce()I
    jsr Outer
    iconst_1
    ireturn
Outer:
    astore_1
    jsr Inner
    iconst_2
    ireturn
Inner:
    astore_2
    ret 1
.end method

.method public static neverReturns()I
    jsr Sub
Sub:
    pop
    iconst_4
    ireturn
.end method
