; The syntax that Soot added. CallEach calls each public method.
.class public Soot
.super java/lang/Object
.inner_class_attr
.inner_class_spec_attr "java/util/Map$Entry" "java/util/Map" "Entry" public static interface abstract .end .inner_class_spec_attr
.inner_class_spec_attr "Soot$1" "null" "null" .end .inner_class_spec_attr
.end .inner_class_attr
.deprecated
.signature_attr "<T:Ljava/lang/Object;>Ljava/lang/Object;"
.runtime_visible_annotation
.annotation "Ljava/lang/Deprecated;"
.elem .str_kind "since" "2"
.end .annotation
.end .annotation_attr
.field public made I .synthetic
.field public list Ljava/util/List;
.signature_attr "Ljava/util/List<TT;>;"
.field_attribute Extra "AAEC"

.method static annotated(II)V
    .limit stack 0
    .limit locals 2
    .synthetic
    .param .runtime_visible_annotation
    .runtime_visible_annotation
    .end .annotation_attr
    .runtime_visible_annotation
    .annotation "Ljava/lang/Deprecated;"
    .end .annotation
    .end .annotation_attr
    .end .param
    return
.end method
.method_attribute Extra "AAECAw=="

.method public static annotations()Ljava/lang/Object;
    .limit stack 6
    .limit locals 400
    ldc Soot
    invokevirtual java/lang/Class/getAnnotations()[Ljava/lang/annotation/Annotation;
    iconst_0
    aaload
    checkcast java/lang/Deprecated
    invokeinterface java/lang/Deprecated/since()Ljava/lang/String; 1
    areturn
.end method

.method public static signature()Ljava/lang/Object;
    .limit stack 6
    .limit locals 400
    ldc Soot
    ldc "list"
    invokevirtual java/lang/Class/getField(Ljava/lang/String;)Ljava/lang/reflect/Field;
    invokevirtual java/lang/reflect/Field/toGenericString()Ljava/lang/String;
    areturn
.end method

.method public static callSite()Ljava/lang/Object;
    .limit stack 6
    .limit locals 400
    bipush 42
    invokedynamic "concat" (I)Ljava/lang/String; java/lang/invoke/StringConcatFactory/makeConcatWithConstants(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;((Ljava/lang/String;)\u0001-\u0002-\u0002,(J)5,(F)1.5)
    areturn
.end method
