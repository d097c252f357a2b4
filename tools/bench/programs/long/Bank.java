// flags: -Xmx256m
// jars: h2.jar (libh2-java)
// short: 300
// smallest heap: 18m
import java.sql.*;
import java.util.Random;

/** Transfers and reports on an in-memory SQL database, from two threads. */
public class Bank {
    static int accounts;

    static long work(int first, int transfers) throws SQLException {
        Random random = new Random(first);
        long sum = 0;
        try (Connection c = DriverManager.getConnection("jdbc:h2:mem:bank")) {
            c.setAutoCommit(false);
            PreparedStatement move = c.prepareStatement("update account set balance = balance + ? where id = ?");
            PreparedStatement report = c.prepareStatement(
                "select branch, sum(balance), max(name) from account where id between ? and ? group by branch");
            Warm warm = new Warm(transfers);
            for (int i = 0; warm.continues(i); i++) {
                for (int amount : new int[] {i % 97, -(i % 97)}) {
                    move.setInt(1, amount);
                    move.setInt(2, first + random.nextInt(accounts / 2));
                    move.executeUpdate();
                }
                c.commit();
                if (i % 20 > 0) continue;
                int from = first + random.nextInt(accounts / 2 - 200);
                report.setInt(1, from);
                report.setInt(2, from + 199);
                try (ResultSet rows = report.executeQuery()) {
                    while (rows.next()) sum += rows.getLong(2) + rows.getString(3).length();
                }
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        int transfers = args.length > 0 ? Integer.parseInt(args[0]) : 200_000;
        accounts = Math.max(1000, transfers / 4);
        try (Connection c = DriverManager.getConnection("jdbc:h2:mem:bank")) {
            c.createStatement().execute("create table account(id int primary key, branch int, balance bigint, name varchar(40))"
                + " as select x - 1, mod(x, 13), 1000, concat('holder ', x) from system_range(1, " + accounts + ")");
            var other = new java.util.concurrent.FutureTask<>(() -> work(accounts / 2, transfers));
            new Thread(other).start();
            System.out.println(work(0, transfers) + " " + other.get());
        }
    }
}
