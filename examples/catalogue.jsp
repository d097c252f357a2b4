<%-- A page for Tomcat that allocates as a small service does: each request renders a product at random,
     and a cache keeps the last few thousand that were rendered. --%>
<%@ page session="false" import="java.util.*, java.util.concurrent.ThreadLocalRandom" %>
<%!
    static final int PRODUCTS = 100_000, CACHED = 4_000, OFFERS = 12;

    final Map<Integer, List<String>> cache = Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
        protected boolean removeEldestEntry(Map.Entry<Integer, List<String>> eldest) {
            return size() > CACHED;
        }
    });

    static List<String> findOffers(int product) {
        List<String> offers = new ArrayList<>();
        for (int seller = 0; seller < OFFERS; seller++)
            offers.add(String.format("Seller %d offers product %d for %d cents", seller, product, product * seller % 9973));
        return offers;
    }
%>
<ul>
<% for (String offer : cache.computeIfAbsent(ThreadLocalRandom.current().nextInt(PRODUCTS), product -> findOffers(product))) { %>
    <li><%= offer %></li>
<% } %>
</ul>
