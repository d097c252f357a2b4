// flags: -Xmx192m
// short: 30000
// smallest heap: 32m
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Accounts gather postings in decimal arithmetic, and each is closed now and then. Argument: postings. */
public class Ledger {
    record Posting(LocalDate date, BigDecimal amount, BigDecimal balance) {}

    public static void main(String[] args) {
        int postings = args.length > 0 ? Integer.parseInt(args[0]) : 5_000_000;
        List<List<Posting>> accounts = new ArrayList<>();
        for (int i = 0; i < 5000; i++) accounts.add(new ArrayList<>());
        BigDecimal rate = new BigDecimal("1.000137"), closed = BigDecimal.ZERO;
        LocalDate opening = LocalDate.of(2020, 1, 1);
        Random random = new Random(6);
        for (int i = 0; i < postings; i++) {
            int number = random.nextInt(1 + random.nextInt(accounts.size()));
            List<Posting> account = accounts.get(number);
            BigDecimal amount = BigDecimal.valueOf(random.nextInt(200_000) - 90_000, 2);
            BigDecimal before = account.isEmpty() ? BigDecimal.ZERO : account.get(account.size() - 1).balance();
            BigDecimal balance = before.multiply(rate).setScale(2, RoundingMode.HALF_EVEN).add(amount);
            account.add(new Posting(opening.plusDays(i / 5000), amount, balance));
            if (account.size() < 100) continue;
            closed = account.stream().map(Posting::amount).reduce(closed, BigDecimal::add);
            accounts.set(number, new ArrayList<>());
        }
        System.out.println(closed);
    }
}
