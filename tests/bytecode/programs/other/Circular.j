; Its own superclass.
.class public other/Circular
.super other/Circular
