; Overrides a method of Base, and leaves out the one that it must have.
.class public other/Middle
.super other/Base

.method public <init>()V
    aload_0
    invokespecial other/Base/<init>()V
    return
.end method

.method public which()I
    iconst_2
    ireturn
.end method
