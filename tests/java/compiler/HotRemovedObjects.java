// flags: -Xmx32m
// tenure: -Xbatch
import java.util.Arrays;
import java.util.List;

/** Objects that compiled code leaves out come back whole, once each and still locked, when they are needed. */
public class HotRemovedObjects {
    static final class Cell {
        int count;
        byte small;
        char letter;
        double weight;
        Cell next;

        Cell plus(int amount) {
            Cell sum = new Cell();
            sum.count = count + amount;
            sum.weight = weight + 0.5;
            return sum;
        }

        @Override
        public String toString() {
            return count + " " + small + " " + (int) letter + " " + weight + " " + (next == this);
        }
    }

    static final List<Integer> NUMBERS = Arrays.asList(3, 1, 4, 1, 5, 9, 2, 6);
    static int trips = 9;

    static Object changedInLoop(boolean isUnusual) {
        Cell cell = new Cell();
        cell.next = cell;
        for (int i = 0; i < trips; i++) {
            if (i % 2 == 0)
                cell.small += 100;
            else
                cell.next.letter -= 7;
            if (isUnusual && i == 5)
                return cell.toString();
        }
        return cell.small + cell.letter;
    }

    static Object carriedRoundLoop(boolean isUnusual) {
        Cell total = new Cell();
        for (int i = 0; i < trips; i++) {
            if (i % 3 != 0)
                total = total.plus(i);
            if (isUnusual && i == 7)
                return total.toString();
        }
        return total.count + total.weight;
    }

    static Object underTwoNames(boolean isUnusual) {
        Cell first = new Cell(), current = first;
        for (int i = 0; i < trips; i++) {
            current.count += 10;
            if (i == 3)
                current = current.plus(1);
            if (isUnusual && i == 2)
                return first == current;
        }
        return first.count * 1000 + current.count;
    }

    static Object swapped(boolean isUnusual) {
        Cell a = new Cell(), b = new Cell();
        for (int i = 0; i < trips; i++) {
            Cell was = a;
            a = b;
            b = was;
            a.count += i;
            if (isUnusual && i == 4)
                return a + ", " + b + ", " + (a == b);
        }
        return a.count * 1000 + b.count;
    }

    static Object reusedByInnerLoop(boolean isUnusual) {
        Cell start = new Cell();
        int sum = 0;
        for (int i = 0; i < trips; i++) {
            Cell current = start;
            for (int j = 0; j < i; j++) {
                current.count++;
                current = current.plus(j);
            }
            sum += current.count;
        }
        return isUnusual ? -sum : sum;
    }

    static Object chainedInLoop(boolean isUnusual) {
        Cell holder = new Cell();
        holder.next = new Cell();
        int sum = 0;
        for (int i = 0; i < trips; i++) {
            Cell made = new Cell();
            made.count = i;
            sum += holder.next.count + (holder.next == made ? 100 : 0);
            holder.next = made;
        }
        return isUnusual ? holder.next.toString() : sum;
    }

    static Object locked(boolean isUnusual) {
        Cell cell = new Cell();
        synchronized (cell) {
            for (int i = 0; i < trips; i++) {
                synchronized (cell) {
                    cell.count += i;
                    if (isUnusual && i == 6)
                        cell.notify();
                }
            }
        }
        return isUnusual ? Thread.holdsLock(cell) + " " + cell : cell.count;
    }

    static Object inArrays(boolean isUnusual) {
        short[] pair = new short[2];
        Cell[] cells = {new Cell(), null, new Cell()};
        for (int i = 0; i < trips; i++) {
            pair[1] += 20_000;
            cells[2].count += pair[1] + pair[0] + cells.length;
        }
        return isUnusual ? Arrays.toString(pair) + Arrays.toString(cells) : cells[2].count;
    }

    static Object iterated(boolean isUnusual) {
        int sum = 0;
        for (int number : NUMBERS)
            sum += isUnusual && number == 9 ? 1 / (number - 9) : number;
        return sum;
    }

    static int turn;

    /** Three paths meet, and only two of them have made the object. */
    static Object madeOnSomePaths(boolean isUnusual) {
        int way = turn++ % 3;
        meet: {
            if (way == 0)
                break meet;
            int[] cell = {turn};
            if (way == 1)
                break meet;
            cell[0] = turn * 5;
        }
        return turn > 0;
    }

    public static void main(String[] args) {
        Hot.change("changed in a loop", HotRemovedObjects::changedInLoop);
        Hot.change("carried round a loop", HotRemovedObjects::carriedRoundLoop);
        Hot.change("under two names", HotRemovedObjects::underTwoNames);
        Hot.change("swapped", HotRemovedObjects::swapped);
        Hot.change("reused by an inner loop", HotRemovedObjects::reusedByInnerLoop);
        Hot.change("chained in a loop", HotRemovedObjects::chainedInLoop);
        Hot.change("locked", HotRemovedObjects::locked);
        Hot.change("in arrays", HotRemovedObjects::inArrays);
        Hot.change("iterated", HotRemovedObjects::iterated);
        Hot.change("made on some paths", HotRemovedObjects::madeOnSomePaths);
    }
}
