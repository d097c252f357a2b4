; Extends a final class.
.class public other/AfterFinal
.super java/lang/String
