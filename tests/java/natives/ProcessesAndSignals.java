// flags: -Xmx32m
import java.io.IOException;
import java.util.concurrent.Semaphore;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Child processes, signal handlers, and the shutdown hooks that SIGTERM runs. */
public class ProcessesAndSignals {
    static Process shell(String script) throws IOException {
        return new ProcessBuilder("sh", "-c", script).start();
    }

    static void children() throws Exception {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", "echo $GREETING; cat; exit 3");
        builder.environment().put("GREETING", "hello");
        Process child = builder.start();
        child.getOutputStream().write("from the parent\n".getBytes());
        child.getOutputStream().close();
        System.out.println(new String(child.getInputStream().readAllBytes()) + child.waitFor());

        Process sleeper = shell("exec sleep 100");
        System.gc();
        sleeper.destroy();
        System.out.println(sleeper.onExit().get().exitValue());
        System.out.println("SIGPIPE still ends a child: " + shell("kill -PIPE $$").waitFor());
        try {
            new ProcessBuilder("./absent").start();
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
    }

    static void handlers() throws Exception {
        Semaphore handled = new Semaphore(0);
        Signal signal = new Signal("USR1");
        SignalHandler handler = seen -> {
            System.out.println(seen + " on " + Thread.currentThread().getName());
            handled.release();
        };
        System.out.println(Signal.handle(signal, handler));
        Signal.raise(signal);
        handled.acquire();
        shell("kill -USR1 $PPID");
        handled.acquire();
        System.out.println(Signal.handle(signal, SignalHandler.SIG_IGN) == handler);
        System.out.println(Signal.handle(signal, SignalHandler.SIG_DFL));
        for (String name : new String[] {"QUIT", "KILL", "SEGV", "NONSENSE", "WINCH", "IO"}) {
            try {
                Signal.handle(new Signal(name), handler);
                System.out.println(name + " is " + new Signal(name).getNumber());
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        children();
        handlers();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("shutdown hook")));
        shell("kill -TERM $PPID");
        Thread.sleep(60_000);
    }
}
