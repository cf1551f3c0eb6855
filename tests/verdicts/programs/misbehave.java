// Does what the input's first line says, then prints "ok". The second line is the argument.
import java.io.*;
import java.util.*;

public class UnlikeItsFile {
    static final int MIB = 1 << 20;
    static Object kept;

    static int descend(int depth) {
        return depth == 0 ? 0 : descend(depth - 1) + 1;
    }

    static void spin() {
        long start = System.currentTimeMillis();
        while (System.currentTimeMillis() < start + 20_000) continue;
    }

    static void inThreads(int count, Runnable work) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) (threads[i] = new Thread(work)).start();
        for (Thread thread : threads) thread.join();
    }

    static void reach(String mode, String text) {
        try {
            if (mode.equals("read")) new FileInputStream(text).close();
            if (mode.equals("write")) new FileOutputStream(text).close();
            if (mode.equals("connect")) new java.net.Socket("127.0.0.1", Integer.parseInt(text));
            System.out.println("allowed");
        } catch (IOException denied) {
            System.err.println(denied);
        }
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        String mode = input.readLine(), text = input.readLine();
        int n = Character.isDigit(text.charAt(0)) ? Integer.parseInt(text) : 0;
        switch (mode) {
            case "allocate":
                kept = new long[(int) Math.min((long) n * MIB / 8, 2_000_000_000)];
                break;
            case "grow":
                List<byte[]> rows = new ArrayList<>();
                for (int i = 0; i < n * 16; i++) rows.add(new byte[MIB / 16]);
                break;
            case "churn":
                byte[][] ring = new byte[1024][];
                for (int i = 0; i < n * 16; i++) ring[i % 1024] = new byte[MIB / 16];
                kept = ring;
                break;
            case "reserve":
                new Thread(null, () -> descend(1), "roomy", (long) n * MIB).start();
                break;
            case "recurse":
                if (descend(n) != n) System.exit(99);
                break;
            case "recurse_in_thread":
                inThreads(1, () -> kept = descend(n));
                if (!kept.equals(n)) System.exit(99);
                break;
            case "sleep":
                Thread.sleep(n * 1000L);
                break;
            case "spin":
                spin();
                break;
            case "spin_in_threads":
                inThreads(n, UnlikeItsFile::spin);
                break;
            case "flood":
            case "chatter":
                PrintStream stream = mode.equals("flood") ? System.out : System.err;
                for (int i = 0; i < n * 16; i++) stream.write(new byte[MIB / 16]);
                break;
            case "exit":
                System.err.println("last words");
                System.exit(n);
            case "crash":
                throw new IllegalStateException("last words");
            case "garble":
                System.out.write(new byte[] {-1, 27, '[', '2', 'J'});
                break;
            case "shell":
                Process child = new ProcessBuilder("sh", "-c", text).inheritIO().start();
                if (child.waitFor() != 0) System.out.println("failed");
                break;
            case "read":
            case "write":
            case "connect":
                reach(mode, text);
        }
        System.out.print(mode.equals("crlf") ? "ok\r\n" : "ok\n");
    }
}
