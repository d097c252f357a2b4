; An annotation type, in the syntax that Soot added.
.interface public abstract annotation Note
.super java/lang/Object
.implements java/lang/annotation/Annotation
.runtime_visible_annotation
.annotation "Ljava/lang/annotation/Retention;"
.elem .enum_kind "value" "Ljava/lang/annotation/RetentionPolicy;" "RUNTIME"
.end .annotation
.end .annotation_attr

.method public abstract value()[J
    .annotation_default .elem .arr_kind "default"
    .elem .long_kind "default" 7L
    .end .arr_elem
    .end .annotation_default
.end method

.method public abstract inner()Ljava/lang/Deprecated;
    .annotation_default .elem .ann_kind "default"
    .annotation "Ljava/lang/Deprecated;"
    .elem .str_kind "since" "1"
    .elem .bool_kind "forRemoval" 1
    .end .annotation
    .end .annot_elem
    .end .annotation_default
.end method
