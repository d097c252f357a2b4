; Tenuring: an object that keeps surviving young collections moves to the old generation.
;
;   tenure run -Xms32m -Xmx32m -Xmn10m -XX:MaxTenuringThreshold=3 '-Xlog:gc,gc+heap,gc+age=trace' Tenuring.j
;
; Watch a block of 256 KiB climb the age table, one age for each collection, and then leave the table as
; the old generation grows by as much. Try other thresholds. With -XX:SurvivorRatio=100 the block no longer
; fits a survivor space, and it is promoted at once.
.class public Tenuring

.method public static main([Ljava/lang/String;)V
    invokestatic java/lang/System/gc()V     ; puts start-up's objects out of the way

    ldc 262144
    newarray byte
    astore_1                                ; the survivor

    sipush 5000                             ; 5,000 x 10 KB fills an Eden of 8 MiB six times
    istore_2
Churn:
    sipush 10000
    newarray byte
    pop                                     ; dead at once, so a young collection never touches it
    iinc 2 -1
    iload_2
    ifgt Churn

    ; A local is a root only while some later instruction reads it. Without this read the block would die
    ; in the first collection: see `tenure dis --maps`.
    getstatic java/lang/System/out Ljava/io/PrintStream;
    aload_1
    arraylength
    invokevirtual java/io/PrintStream/println(I)V
    return
.end method
