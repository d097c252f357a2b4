/* One table for each release of the JDK. vm/release.h says what the rows mean. */
#include "vm/jdk/releases.h"
#include "vm/invoke/member_name.h"
#include "vm/jni/functions.h"
#include "vm/reflect/members.h"

#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define LOADER "Ljava/lang/ClassLoader;"
#define HOLDER "java/lang/Thread$FieldHolder"
#define DIRECT_BUFFER "java/nio/DirectByteBuffer"
#define BOOTSTRAP OBJECT OBJECT OBJECT OBJECT /* its method, the name, the type and the arguments */
#define CALL_SITE_TAIL BOOTSTRAP "[" OBJECT ")L" JAVA_MEMBER_NAME ";"
#define SOURCE_LAUNCHER(name) "jdk.compiler/com.sun.tools.javac.launcher." name " "

/* Class has fields for what it used to ask the VM. */
static void describe_in_mirror(vm_class *class)
{
    FIELD(uint16_t, class->mirror, JAVA_CLASS, "modifiers") = class_modifiers(class);
    FIELD(bool, class->mirror, JAVA_CLASS, "primitive") = class_is_primitive(class);
}

/* clang-format off */
static const vm_release jdk_17 = {
    .number = 17,
    .name = "17",
    .class_file_version = 61,
    .jni_version = JNI_VERSION_10,
    .source_launcher = SOURCE_LAUNCHER("Main"),
    .unknown_options = (const char *const[]){
        "--finalization=", "--illegal-native-access=", "--sun-misc-unsafe-memory-access=", NULL},
    .injected_fields = (const vm_member_name[]){
        {JAVA_CLASS, "protectionDomain", OBJECT},
        {JAVA_CLASS, "signers", OBJECT},
        {0}},
    .members = {
        .thread_status = {JAVA_THREAD, "threadStatus", "I"},
        .thread_priority = {JAVA_THREAD, "priority", "I"},
        .thread_daemon = {JAVA_THREAD, "daemon", "Z"},
        .thread_stack_size = {JAVA_THREAD, "stackSize", "J"},
        .add_to_thread_group = {"java/lang/ThreadGroup", "add", "(L" JAVA_THREAD ";)V"},
        .find_native = {JAVA_CLASS_LOADER, "findNative", "(" LOADER STRING ")J"},
        .link_call_site = {JAVA_HANDLE_NATIVES, "linkCallSite", "(" OBJECT "I" CALL_SITE_TAIL},
        .link_dynamic_constant = {JAVA_HANDLE_NATIVES, "linkDynamicConstant", "(" OBJECT "I" BOOTSTRAP ")" OBJECT},
        .new_direct_buffer = {DIRECT_BUFFER, "<init>", "(JI)V"}},
    .links_with_constant_index = true,
    .numbers_lambdas = true,
};

#define FIELDS_SINCE_21                                                                                      \
    {JAVA_THREAD, "scoped_value_cache", OBJECT},                                                             \
    {JAVA_CHUNK, "vm_references", OBJECT}, {JAVA_CHUNK, "vm_bytes", OBJECT}, {JAVA_CHUNK, "vm_errand", "J"}

#define MEMBERS_SINCE_21                                                                                     \
    .thread_holder = {JAVA_THREAD, "holder", "L" HOLDER ";"},                                                \
    .thread_status = {HOLDER, "threadStatus", "I"},                                                          \
    .thread_priority = {HOLDER, "priority", "I"},                                                            \
    .thread_daemon = {HOLDER, "daemon", "Z"},                                                                \
    .thread_stack_size = {HOLDER, "stackSize", "J"},                                                         \
    .link_call_site = {JAVA_HANDLE_NATIVES, "linkCallSite", "(" OBJECT CALL_SITE_TAIL},                      \
    .link_dynamic_constant = {JAVA_HANDLE_NATIVES, "linkDynamicConstant", "(" OBJECT BOOTSTRAP ")" OBJECT},  \
    .new_direct_buffer = {DIRECT_BUFFER, "<init>", "(JJ)V"}

static const vm_release jdk_21 = {
    .number = 21,
    .name = "21",
    .class_file_version = 65,
    .jni_version = JNI_VERSION_21,
    .source_launcher = SOURCE_LAUNCHER("Main"),
    .unknown_options = (const char *const[]){"--illegal-native-access=", "--sun-misc-unsafe-memory-access=", NULL},
    .injected_fields = (const vm_member_name[]){
        {JAVA_CLASS, "protectionDomain", OBJECT},
        {JAVA_CLASS, "signers", OBJECT},
        FIELDS_SINCE_21,
        {0}},
    .members = {
        MEMBERS_SINCE_21,
        .find_native = {JAVA_CLASS_LOADER, "findNative", "(" LOADER STRING ")J"}},
    .describes_missing_field = true,
};

static const vm_release jdk_25 = {
    .number = 25,
    .name = "25",
    .class_file_version = 69,
    .jni_version = JNI_VERSION_24,
    .source_launcher = SOURCE_LAUNCHER("SourceLauncher"),
    .unknown_options = (const char *const[]){NULL},
    .injected_fields = (const vm_member_name[]){
        FIELDS_SINCE_21,
        {JAVA_RESOLVED_METHOD, "vm_target", "J"},
        {0}},
    .members = {
        MEMBERS_SINCE_21,
        .find_native = {JAVA_CLASS_LOADER, "findNative", "(" LOADER "L" JAVA_CLASS ";" STRING STRING ")J"}},
    .complete_mirror = describe_in_mirror,
    .describes_missing_field = true,
    .unmounts_at_monitors = true,
    .explains_sealing = true,
};
/* clang-format on */

const vm_release *release_numbered(long number)
{
    static const vm_release *const hosted[] = {&jdk_17, &jdk_21, &jdk_25};
    for (size_t i = 0; i < COUNT_OF(hosted); i++)
        if (hosted[i]->number == number)
            return hosted[i];
    return NULL;
}
