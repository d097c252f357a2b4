/* The JDK's JMX agent, which is all Java. The VM only has to call it. */
#include "vm/classes/known.h"
#include "vm/management/management.h"
#include "vm/objects/strings.h"

#define AGENT "jdk/internal/agent/Agent"

/* Nothing requires its module, so the program may have started without it. */
static bool load_module(vm_thread *thread)
{
    GC_SCOPE(thread->mutator);
    gc_handle name = HOLD(string_from_utf8(thread, "jdk.management.agent"));
    call_exact(thread,
               KNOWN_METHOD(thread, "jdk/internal/module/Modules", "loadModule",
                            "(Ljava/lang/String;)Ljava/lang/Module;"),
               name);
    return !thread->exception;
}

bool agent_start_if_asked(vm_thread *thread)
{
    static const char prefix[] = "com.sun.management";
    bool is_asked = false;
    for (size_t i = 0; i < vm.options.property_count; i++)
        is_asked |= strncmp(vm.options.properties[i].key, prefix, strlen(prefix)) == 0;
    if (is_asked && load_module(thread))
        call_exact(thread, KNOWN_METHOD(thread, AGENT, "startAgent", "()V"));
    return !thread->exception;
}

void agent_start_local(vm_thread *thread)
{
    if (load_module(thread))
        call_exact(thread, KNOWN_METHOD(thread, AGENT, "startLocalManagementAgent", "()V"));
}

void agent_start_remote(vm_thread *thread, const char *settings)
{
    if (!load_module(thread))
        return;
    GC_SCOPE(thread->mutator);
    gc_handle text = HOLD(string_from_utf8(thread, settings));
    call_exact(thread, KNOWN_METHOD(thread, AGENT, "startRemoteManagementAgent", "(Ljava/lang/String;)V"),
               text);
}

void agent_stop_remote(vm_thread *thread)
{
    if (load_module(thread))
        call_exact(thread, KNOWN_METHOD(thread, AGENT, "stopRemoteManagementAgent", "()V"));
}

gc_object *agent_status(vm_thread *thread)
{
    if (!load_module(thread))
        return NULL;
    return call_exact(thread, KNOWN_METHOD(thread, AGENT, "getManagementAgentStatus", "()Ljava/lang/String;"))
        .ref;
}
