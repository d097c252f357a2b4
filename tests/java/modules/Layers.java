// flags: -Xmx32m --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.module.*;
import java.util.*;
import jdk.internal.org.objectweb.asm.Type;

/** Readability and exports between modules, as declared and as added at run time. */
public class Layers {
    static ModuleFinder finderOf(ModuleDescriptor... descriptors) {
        Map<String, ModuleReference> found = new HashMap<>();
        for (ModuleDescriptor descriptor : descriptors)
            found.put(descriptor.name(), new ModuleReference(descriptor, null) {
                @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
            });
        return new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.ofNullable(found.get(name)); }
            public Set<ModuleReference> findAll() { return Set.copyOf(found.values()); }
        };
    }

    static int users;

    /** Each use is by a new class, since a failure to link is remembered. */
    static void use(Forge forge, String from, String target) {
        String user = from + "/User" + users++;
        forge.addCallable(user, code -> code.visitLdcInsn(Type.getObjectType(target)));
        Probe.show(from + " uses " + target, () -> forge.call(user.replace('/', '.')));
    }

    public static void main(String[] arguments) throws Exception {
        ModuleFinder finder = finderOf(
            ModuleDescriptor.newModule("app").requires("lib").requires("wide").exports("app").build(),
            ModuleDescriptor.newModule("stranger").exports("stranger").build(),
            ModuleDescriptor.newOpenModule("wide").packages(Set.of("wide")).build(),
            ModuleDescriptor.newModule("lib").version("1.2").exports("api").exports("friendly", Set.of("app")).packages(Set.of("inner")).build());
        Forge forge = new Forge();
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("app", "stranger"));
        ModuleLayer.Controller controller = ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> forge);
        List<String> targets = List.of("api/T", "friendly/T", "inner/T", "wide/T", "loose/T");
        for (String target : targets)
            forge.add(ACC_PUBLIC, target, "java/lang/Object", writer -> {});
        for (String from : List.of("app", "stranger", "unnamed")) {
            for (String target : targets)
                use(forge, from, target);
            use(forge, from, "java/sql/Date");
        }

        Module lib = forge.loadClass("api.T").getModule(), stranger = controller.layer().findModule("stranger").get();
        controller.addReads(stranger, lib).addExports(lib, "inner", stranger).addOpens(lib, "friendly", forge.getUnnamedModule());
        for (String from : List.of("stranger", "unnamed"))
            for (String target : targets)
                use(forge, from, target);

        forge.addCallable("api/Thrower", code -> code.visitInsn(ACONST_NULL));
        Probe.show("array's module", () -> forge.loadClass("api.T").arrayType().getModule());
        Probe.show("origin in a message", () -> (String) forge.loadClass("api.Thrower").getConstructor().newInstance());
    }
}
