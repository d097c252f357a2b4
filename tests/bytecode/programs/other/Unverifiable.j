; Can be loaded but not linked.
.class public other/Unverifiable

.method public static run()V
    pop
    return
.end method
