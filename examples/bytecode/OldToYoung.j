; An old-to-young store: a young object that only an old one refers to.
;
;   tenure run -Xms32m -Xmx32m -Xmn10m '-Xlog:gc,gc+age=trace' OldToYoung.j
;
; A young collection does not trace the old generation, so it would miss this reference. The store's write
; barrier marks the card that holds the slot, and the collection scans marked cards as roots. The age table
; shows the 100,000 bytes surviving, although no frame refers to them.
.class public OldToYoung

.method public static main([Ljava/lang/String;)V
    iconst_1
    anewarray [B
    astore_1                                ; the holder
    invokestatic java/lang/System/gc()V     ; a full collection makes it old

    aload_1
    iconst_0
    ldc 100000
    newarray byte                           ; young
    aastore                                 ; the barrier runs here

    sipush 2000
    istore_2
Churn:                                      ; garbage, to cause two young collections
    sipush 10000
    newarray byte
    pop
    iinc 2 -1
    iload_2
    ifgt Churn

    ; The array has moved twice, and each time the holder's slot was updated.
    getstatic java/lang/System/out Ljava/io/PrintStream;
    aload_1
    iconst_0
    aaload
    arraylength
    invokevirtual java/io/PrintStream/println(I)V
    return
.end method
