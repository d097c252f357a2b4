// flags: -Xmx300m
// jars: tomcat10-embed-core.jar tomcat10-annotations-api.jar (libtomcat10-embed-java libtomcat10-java)
// short: 1000 20 20
import jakarta.servlet.http.*;
import java.io.*;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Embedded Tomcat on the loopback address, with about 80 MiB of products. Each request lists a shelf and changes
 * a price on it. Arguments: shelves, requests to warm up with, requests to time.
 */
public class Catalogue extends HttpServlet {
    static final int REQUESTS_PER_SECOND = 6_000, PRODUCTS_PER_SHELF = 20;

    record Product(String name, String description, int cents) {}

    final Map<String, List<Product>> shelves = new ConcurrentHashMap<>();

    Catalogue(int count) {
        for (int shelf = 0; shelf < count; shelf++) {
            List<Product> products = new ArrayList<>();
            for (int row = 0; row < PRODUCTS_PER_SHELF; row++) products.add(product(shelf + row, shelf * row % 997));
            shelves.put(Integer.toString(shelf), products);
        }
    }

    static Product product(int number, int cents) {
        return new Product("Item " + number, "Model " + number % 89 + ", in stock and sent within a day, for " + cents + " cents", cents);
    }

    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        List<Product> products = shelves.get(request.getParameter("shelf"));
        int cents = Integer.parseInt(request.getParameter("cents"));
        products.set(cents % PRODUCTS_PER_SHELF, product(cents, cents));
        response.setContentType("text/html;charset=UTF-8");
        PrintWriter page = response.getWriter();
        products.stream()
            .sorted(Comparator.comparingInt(Product::cents))
            .map(product -> String.format("<p><b>%s</b> %s", product.name(), product.description()))
            .forEach(page::print);
    }

    /** Tomcat closes the connection when it stops. */
    static OpenLoop.Client connect(int port, int index, int shelves) throws IOException {
        Socket socket = new Socket(Requests.ADDRESS, port);
        var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.US_ASCII));
        var random = new SplittableRandom(index);
        return () -> {
            int shelf = random.nextInt(shelves / OpenLoop.CLIENTS) * OpenLoop.CLIENTS + index;
            String request = "GET /listing?shelf=" + shelf + "&cents=" + random.nextInt(997) + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
            return Requests.readPage(in);
        };
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) args = new String[] {"20000", "60000", "30000"};
        int shelves = Integer.parseInt(args[0]);
        var loop = new OpenLoop(REQUESTS_PER_SECOND, Integer.parseInt(args[1]), Integer.parseInt(args[2]));
        Requests.serve(new Catalogue(shelves), port -> loop.run(index -> connect(port, index, shelves)));
    }
}
