; What Linkage gets wrong.
.class public abstract other/Base
.field private static secret I
.field protected static family I
.field public static final fixed I = 1
.field public own I

.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.method static neighbours()V
    return
.end method

.method public static shared()V
    return
.end method

.method public abstract unwritten()V
.end method

.method public native unbound()V
.end method

.method public which()I
    iconst_1
    ireturn
.end method
