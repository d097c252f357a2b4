// flags: -Xmx128m
// jars: tomcat10-embed-core.jar tomcat10-annotations-api.jar (libtomcat10-embed-java libtomcat10-java)
// short: 30
import jakarta.servlet.http.*;
import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.logging.*;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.*;

/**
 * Embedded Tomcat on a free port of the loopback address, and one client that sends it a fixed number of requests.
 * Reports the CPU time for each request of the last third: the whole process's, less the client's.
 */
public class Requests {
    static final String ADDRESS = "127.0.0.1";

    static final class Listing extends HttpServlet {
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            int shelf = Integer.parseInt(request.getParameter("shelf"));
            response.setContentType("text/html;charset=UTF-8");
            response.addCookie(new Cookie("last", "shelf" + shelf));
            PrintWriter page = response.getWriter();
            page.print("<h1>For " + request.getCookies()[0].getValue() + "</h1>");
            for (int row = 0; row < 20; row++) page.print("<p>Item " + (shelf + row) + " costs " + shelf * row % 97);
        }
    }

    @SuppressWarnings("deprecation") // addServletMappingDecoded is what every Tomcat 10 has
    static Tomcat start(Path folder, HttpServlet servlet) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(folder.toString());
        tomcat.setPort(0);
        Connector connector = tomcat.getConnector();
        connector.setProperty("address", ADDRESS);
        connector.setProperty("maxKeepAliveRequests", "-1");
        var context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "listing", servlet);
        context.addServletMappingDecoded("/listing", "listing");
        tomcat.start();
        return tomcat;
    }

    static long serverCpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos()
            - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    /** The pages are ASCII, so their length in bytes is their length in characters. */
    static int readPage(BufferedReader in) throws IOException {
        String status = in.readLine();
        if (!status.startsWith("HTTP/1.1 200")) throw new IOException(status);
        int length = 0, hash = 0;
        for (String header; !(header = in.readLine()).isEmpty(); )
            if (header.startsWith("Content-Length: ")) length = Integer.parseInt(header.substring(header.indexOf(' ') + 1));
        for (int i = 0; i < length; i++) hash = 31 * hash + in.read();
        return hash;
    }

    static long load(int port, int requests) throws IOException {
        int firstWarmRequest = 2 * requests / 3;
        long sum = 0, startNanos = 0;
        try (Socket socket = new Socket(ADDRESS, port)) {
            var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.US_ASCII));
            for (int i = 0; i < requests; i++) {
                if (i == firstWarmRequest) startNanos = serverCpuNanos();
                String request = "GET /listing?shelf=" + i % 1000 + " HTTP/1.1\r\nHost: localhost\r\nCookie: user=u" + i % 50;
                socket.getOutputStream().write((request + "\r\n\r\n").getBytes(StandardCharsets.US_ASCII));
                sum += readPage(in);
            }
        }
        Warm.report("request_cpu_ns=", (serverCpuNanos() - startNanos) / (requests - firstWarmRequest));
        return sum;
    }

    interface Load {
        long run(int port) throws Exception;
    }

    /** Serves /listing for as long as the load runs, and prints what that returns. */
    static void serve(HttpServlet servlet, Load load) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        Path folder = Files.createTempDirectory("tomcat");
        Tomcat tomcat = start(folder, servlet);
        try {
            System.out.println(load.run(tomcat.getConnector().getLocalPort()));
        } finally {
            tomcat.stop();
            tomcat.destroy();
            ExpandWar.delete(folder.toFile());
        }
    }

    public static void main(String[] args) throws Exception {
        int requests = args.length > 0 ? Integer.parseInt(args[0]) : 150_000;
        serve(new Listing(), port -> load(port, requests));
    }
}
